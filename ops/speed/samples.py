"""The documents that are timed."""

from dataclasses import dataclass
from pathlib import Path

from tiltgrid.cli import inputs
from tiltgrid.document.errors import InputError
from tiltgrid.reading.formats import Format, format_of
from tiltgrid.reading.pdf import viewer

Row = tuple[str, str, str, str, str]


@dataclass(frozen=True)
class Sample:
    path: Path
    data: bytes
    pages: int


@dataclass(frozen=True)
class Samples:
    """A digital file has a visible text layer on each page, and a scanned one on none."""

    digital: list[Sample]
    scanned: list[Sample]

    @staticmethod
    def among(paths: list[Path]) -> "Samples":
        samples = Samples([], [])
        for path in inputs.files(paths):
            data = path.read_bytes()
            try:
                layers = _text_layers(data)
            except InputError:
                continue
            if len(set(layers)) == 1:
                kind = samples.digital if layers[0] else samples.scanned
                kind.append(Sample(path, data, len(layers)))
        return samples


def _text_layers(data: bytes) -> list[bool]:
    if format_of(data) is not Format.PDF:
        return [False] * (format_of(data) is Format.PICTURE)
    with viewer.opened(data) as document:
        return [viewer.view(document, n).bare is not None for n in range(len(document))]
