"""Pages and BERT's vectors, each worked out once and kept outside the project."""

import pickle
from collections.abc import Callable
from functools import cached_property
from hashlib import sha256
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from tiltgrid.document.page import Page
from tiltgrid.models.bertgrid.stages import EncoderStage
from tiltgrid.models.bertgrid.tensors import PageInput
from tiltgrid.models.weights import BASE_REVISION, ModelConfig
from tiltgrid.reading.files import read
from tiltgrid.training.labels import Labelled

T = TypeVar("T")


class Cache:
    def __init__(self, folder: Path, config: ModelConfig) -> None:
        self._folder = folder
        self._config = config

    def pages(self, document: Labelled, *, given_text: bool) -> tuple[Page, ...]:
        if page := document.given_page(preferred=given_text):
            return (page,)
        data = document.data()
        return self._kept(
            "pages", data, lambda: tuple(p for part in read(data, xml=False) for p in part.pages)
        )

    def vectors(self, page: PageInput) -> NDArray[np.float32]:
        return self._kept(
            f"vectors-{BASE_REVISION[:8]}-{self._config.encoder_layers}",
            page.text.tobytes() + page.boxes.tobytes(),
            lambda: self._encoder([vars(page)])[0]["vectors"].astype(np.float16),
        ).astype(np.float32)

    @cached_property
    def _encoder(self) -> EncoderStage:
        return EncoderStage(self._config)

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
