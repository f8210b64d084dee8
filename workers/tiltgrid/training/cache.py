"""Pages and BERT's vectors, each worked out once and kept outside the project."""

import pickle
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from hashlib import sha256
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray
from rich.console import Console
from rich.progress import track

from tiltgrid.document.errors import InputError
from tiltgrid.document.page import Page
from tiltgrid.models.bertgrid.stages import EncoderStage
from tiltgrid.models.bertgrid.tensors import PageInput
from tiltgrid.models.weights import encoder_name
from tiltgrid.reading.files import read
from tiltgrid.settings import Settings
from tiltgrid.training.labels import WHOLE, Labelled, Selection

T = TypeVar("T")


class Cache:
    def __init__(self, folder: Path, weights: Path) -> None:
        """`weights` says which encoder gives the vectors. It is not read until one is asked for."""
        self._folder = folder
        self._weights = weights

    def pages(self, document: Labelled, *, given_text: bool) -> tuple[Page, ...]:
        if page := document.given_page(preferred=given_text):
            return (page,)
        return self.read(document.data(), document.selection)

    def readable(
        self, documents: Sequence[Labelled], console: Console, *, given_text: bool
    ) -> Iterator[tuple[Labelled, tuple[Page, ...]]]:
        for document in track(documents, "Reading", console=console, transient=True):
            try:
                yield document, self.pages(document, given_text=given_text)
            except InputError as error:
                console.print(f"Left out {document.source}: {error}", markup=False)

    def read(self, data: bytes, selection: Selection = WHOLE) -> tuple[Page, ...]:
        def pages() -> tuple[Page, ...]:
            parts = selection.of(read(data, Settings.load().limits, xml=False))
            return tuple(page for part in parts for page in part.pages)

        key = data if selection == WHOLE else data + repr(selection).encode()
        return self._kept("pages", key, pages)

    def vectors(self, page: PageInput) -> NDArray[np.float32]:
        return self._kept(
            self._encoder_name,
            page.text.tobytes() + page.boxes.tobytes(),
            lambda: self._encoder([vars(page)])[0]["vectors"].astype(np.float16),
        ).astype(np.float32)

    @cached_property
    def _encoder_name(self) -> str:
        return f"vectors-{encoder_name(self._weights)}"

    @cached_property
    def _encoder(self) -> EncoderStage:
        return EncoderStage(self._weights)

    def _kept(self, kind: str, key: bytes, make: Callable[[], T]) -> T:
        path = self._folder / kind / f"{sha256(key).hexdigest()}.pickle"
        if path.exists():
            kept: T = pickle.loads(path.read_bytes())
            return kept
        made = make()
        path.parent.mkdir(parents=True, exist_ok=True)
        with NamedTemporaryFile(dir=path.parent, delete=False) as partial:
            pickle.dump(made, partial)
        Path(partial.name).replace(path)
        return made
