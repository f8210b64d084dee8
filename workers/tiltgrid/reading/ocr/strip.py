"""A run of text on a picture, which may be turned and bent."""

import math
from dataclasses import dataclass, replace
from typing import Any, Self

import cv2
import numpy as np

from tiltgrid.reading.sighting import Grey


@dataclass(frozen=True, kw_only=True)
class Strip:
    """In pixels. At `u` from its middle, the centre line lies `bend * u * u` further down."""

    x: float
    y: float
    length: float
    height: float
    angle: float
    bend: float = 0.0

    def point(self, along: Any, down: Any) -> tuple[Any, Any]:
        """The picture's x and y for offsets from the middle, be they numbers or arrays."""
        down = down + self.bend * along * along
        cos, sin = math.cos(self.angle), math.sin(self.angle)
        return self.x + along * cos - down * sin, self.y + along * sin + down * cos

    def offsets(self, x: Any, y: Any) -> tuple[Any, Any]:
        """The inverse of `point`. Beyond the strip's ends, the centre line runs on straight."""
        cos, sin = math.cos(self.angle), math.sin(self.angle)
        along = (x - self.x) * cos + (y - self.y) * sin
        down = (y - self.y) * cos - (x - self.x) * sin
        return along, down - self.bend * np.minimum(np.abs(along), self.length / 2) ** 2

    def direction(self, along: float) -> float:
        return self.angle + math.atan(2 * self.bend * along)

    def reversed(self) -> Self:
        return replace(self, angle=self.angle + math.pi, bend=-self.bend)

    def crop(self, image: Grey, rows: int, columns: int) -> Grey:
        """The strip laid straight."""
        # Large print is sampled finely and then averaged, or thin strokes would drop out.
        fine = min(max(round(self.height / rows + 0.2), 1), 4)
        along = _centres(columns * fine, self.length)
        down = _centres(rows * fine, self.height)
        xs, ys = self.point(along[None, :], down[:, None])
        crop = cv2.remap(image, xs - 0.5, ys - 0.5, cv2.INTER_CUBIC, None, cv2.BORDER_REPLICATE)
        return np.asarray(cv2.resize(crop, (columns, rows), interpolation=cv2.INTER_AREA), np.uint8)


def _centres(count: int, extent: float) -> Any:
    return ((np.arange(count) + 0.5 - count / 2) * (extent / count)).astype(np.float32)
