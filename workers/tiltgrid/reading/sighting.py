"""A word where it lies on the picture of a page, before the page is straightened."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Grey = NDArray[np.uint8]


@dataclass(frozen=True, slots=True, kw_only=True)
class Sighting:
    """In pixels. `x`, `y` is the centre; the text runs at `angle`, in radians clockwise."""

    text: str
    x: float
    y: float
    width: float
    height: float
    angle: float
    confidence: float = 1.0

    def bounds(self, margin: float = 0) -> tuple[slice, slice]:
        """The rows and columns of the picture that the word touches."""
        cos, sin = abs(math.cos(self.angle)), abs(math.sin(self.angle))
        across = (self.width * cos + self.height * sin) / 2 + margin
        down = (self.width * sin + self.height * cos) / 2 + margin
        return _span(self.y, down), _span(self.x, across)


def _span(centre: float, reach: float) -> slice:
    return slice(max(math.floor(centre - reach), 0), max(math.ceil(centre + reach), 0))


def overlapping(these: Sequence[Sighting], those: Sequence[Sighting]) -> Iterator[tuple[int, int]]:
    """The indices of pairs that run the same way, and share a third of the smaller word."""
    if not those:
        return
    x, y, width, height, angle = np.array([(s.x, s.y, s.width, s.height, s.angle) for s in those]).T
    for i, s in enumerate(these):
        cos, sin = math.cos(s.angle), math.sin(s.angle)
        along, down = (x - s.x) * cos + (y - s.y) * sin, (y - s.y) * cos - (x - s.x) * sin
        shared = (
            ((width + s.width) / 2 - np.abs(along) > np.minimum(width, s.width) / 3)
            & (np.abs(down) < np.maximum(height, s.height) / 2)
            & (np.cos(angle - s.angle) > 0.98)
        )
        yield from ((i, int(j)) for j in np.flatnonzero(shared))
