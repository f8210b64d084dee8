"""The weights that one instance of a Triton model has loaded.

A request names its weights by their digest, and brings them along if it was told that they are not
there. So any number of servers follow a change of model, without a restart or a shared disk.
"""

from collections.abc import Callable
from pathlib import Path
from typing import Generic, TypeVar

from tiltgrid.models import archive
from tiltgrid.models.arrays import Arrays

Stage = TypeVar("Stage")

SERVERS_OWN = bytes(32)
NOT_LOADED = "weights not loaded"
_KEPT = 2  # beside the server's own: the live weights and the ones before


class NotLoadedError(Exception):
    pass


class Shelf(Generic[Stage]):
    def __init__(
        self, own: Path, load: Callable[[Path], Stage], kind: Callable[[Path], object]
    ) -> None:
        """Weights of one `kind` share a stage, as most share their encoder."""
        self._load, self._kind = load, kind
        self._stages = {SERVERS_OWN: (self._kind(own), load(own))}

    def stage(self, request: Arrays) -> Stage:
        """The request's `weights` are a digest, which its archive may follow."""
        wanted = request["weights"].tobytes()
        digest, data = wanted[: len(SERVERS_OWN)], wanted[len(SERVERS_OWN) :]
        if digest not in self._stages:
            if archive.digest(data) != digest:
                raise NotLoadedError
            self._add(digest, data)
        self._stages[digest] = self._stages.pop(digest)  # The last used is the last to go.
        return self._stages[digest][1]

    def _add(self, digest: bytes, data: bytes) -> None:
        with archive.unpacked(data) as folder:
            kind = self._kind(folder)
            alike = (stage for other, stage in self._stages.values() if other == kind)
            self._stages[digest] = (kind, next(alike, None) or self._load(folder))
        for old in [key for key in self._stages if key != SERVERS_OWN][:-_KEPT]:
            del self._stages[old]
