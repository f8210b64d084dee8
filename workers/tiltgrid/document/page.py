"""A page as it was read: lines of words with boxes."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

PICTURE_SHAPE = (512, 384)


class Box(NamedTuple):
    """Fractions of a page, from its top left."""

    x0: float
    y0: float
    x1: float
    y1: float

    @staticmethod
    def around(boxes: Iterable["Box"]) -> "Box":
        x0, y0, x1, y1 = zip(*boxes, strict=True)
        return Box(min(x0), min(y0), max(x1), max(y1))

    def part(self, start: int, end: int, length: int) -> "Box":
        """The slice that characters `start` to `end` of `length` take up."""
        step = (self.x1 - self.x0) / length
        return Box(self.x0 + start * step, self.y0, self.x0 + end * step, self.y1)


@dataclass(frozen=True, slots=True)
class Word:
    """Text without spaces. `confidence` is the reader's: 1 for a text layer."""

    text: str
    box: Box
    confidence: float = 1.0


Line = tuple[Word, ...]
Affine = tuple[float, float, float, float, float, float]


@dataclass(frozen=True, kw_only=True)
class Page:
    """Lines from top to bottom, each across the whole page from left to right.

    Word boxes and `aspect` (width over height) are those of the page turned upright and
    straightened. `to_shown` (a, b, c, d, e, f) takes them to the page as a viewer shows it:
    x' = ax + by + c, y' = dx + ey + f.
    """

    number: int
    aspect: float
    lines: tuple[Line, ...]
    to_shown: Affine = (1, 0, 0, 0, 1, 0)
    picture: bytes = field(default=b"", compare=False, repr=False)  # upright, as a small JPEG

    @property
    def words(self) -> Iterator[Word]:
        return (word for line in self.lines for word in line)

    @property
    def text(self) -> str:
        return "\n".join(" ".join(word.text for word in line) for line in self.lines)

    def shown(self, box: Box) -> Box:
        a, b, c, d, e, f = self.to_shown
        corners = [(x, y) for x in (box.x0, box.x1) for y in (box.y0, box.y1)]
        xs = [a * x + b * y + c for x, y in corners]
        ys = [d * x + e * y + f for x, y in corners]
        edges = (min(xs), min(ys), max(xs), max(ys))
        return Box(*(round(min(max(edge, 0.0), 1.0), 4) for edge in edges))
