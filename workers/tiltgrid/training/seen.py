"""The labelled documents that weights were trained on, which must never be their test."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from tiltgrid.training.labels import LabelError, Labelled

_FILE = "trained-on.txt"


def digests(weights: Path) -> set[str]:
    path = weights / _FILE
    return set(path.read_text().split()) if path.exists() else set()


def record(weights: Path, start: Path | None, documents: Iterable[Labelled]) -> None:
    found = digests(start) if start else set()
    for document in documents:
        with suppress(LabelError):  # Training has left it out, and said so.
            found.add(document.digest)
    weights.mkdir(parents=True, exist_ok=True)
    (weights / _FILE).write_text("".join(f"{digest}\n" for digest in sorted(found)))


def refuse_seen(weights: Path, documents: Iterable[Labelled]) -> None:
    known = digests(weights)
    if seen := next((one for one in documents if known and one.digest in known), None):
        raise LabelError(f"{weights} was trained on {seen.source}, so that cannot test it")
