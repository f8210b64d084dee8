"""A word where it lies on the picture of a page, before the page is straightened."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Grey = NDArray[np.uint8]

_AT_ONCE = 128  # words that are compared with all others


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
    x, y, width, height, angle = _columns(those)
    for start in range(0, len(these), _AT_ONCE):
        own_x, own_y, own_width, own_height, own_angle = _columns(these[start : start + _AT_ONCE])
        cos, sin = np.cos(own_angle), np.sin(own_angle)
        down = np.outer(cos, y) - np.outer(sin, x) - (own_y * cos - own_x * sin)[:, None]
        i, j = np.nonzero(np.abs(down) < np.maximum.outer(own_height, height) / 2)
        along = (x[j] - own_x[i]) * cos[i] + (y[j] - own_y[i]) * sin[i]
        shared = (width[j] + own_width[i]) / 2 - np.abs(along)
        meet = shared > np.minimum(width[j], own_width[i]) / 3
        meet &= np.cos(angle[j] - own_angle[i]) > 0.98
        yield from zip((start + i[meet]).tolist(), j[meet].tolist(), strict=True)


def _columns(words: Sequence[Sighting]) -> NDArray[np.float64]:
    return np.array([(s.x, s.y, s.width, s.height, s.angle) for s in words]).T
