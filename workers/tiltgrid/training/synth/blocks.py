"""Rectangles of set text, and the ways to put them together. Lengths are points."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Literal, NamedTuple

from reportlab.pdfbase.pdfmetrics import stringWidth

from tiltgrid.training.synth.text import Text

LEFT, CENTRE, RIGHT = 0.0, 0.5, 1.0
TOP, MIDDLE, BOTTOM = 0.0, 0.5, 1.0


class _Widths(dict[str, float]):
    def __init__(self, face: str) -> None:
        self.face = face

    def __missing__(self, char: str) -> float:
        known = char if char.encode("cp1252", "ignore") else "o"
        self[char] = stringWidth(known, self.face, 1)
        return self[char]


_widths = cache(_Widths)


class Font(NamedTuple):
    """`leading` is the height of a line in sizes; `stretch` widens or narrows the letters."""

    family: str
    size: float
    leading: float = 1.25
    stretch: float = 1.0
    heavy: bool = False

    @property
    def face(self) -> str:
        if self.heavy:
            return f"{self.family}-Bold"
        return "Times-Roman" if self.family == "Times" else self.family

    def bold(self, heavy: bool = True) -> "Font":
        return self._replace(heavy=heavy)

    def times(self, factor: float) -> "Font":
        return self._replace(size=self.size * factor)

    def width(self, chars: str) -> float:
        return sum(map(_widths(self.face).__getitem__, chars)) * self.size * self.stretch


class Run(NamedTuple):
    """One line of text; `y` is its top."""

    x: float
    y: float
    text: Text
    font: Font


Ink = Literal["rule", "frame", "shade"]


class Shape(NamedTuple):
    x: float
    y: float
    width: float
    height: float
    ink: Ink


@dataclass(frozen=True, slots=True)
class Block:
    width: float = 0
    height: float = 0
    runs: tuple[Run, ...] = ()
    shapes: tuple[Shape, ...] = ()

    def __bool__(self) -> bool:
        return self.height > 0

    def within(self, width: float) -> "Block":
        """Scaled down if it is too wide."""
        if self.width <= width:
            return self
        k = width / self.width
        return Block(
            width,
            self.height * k,
            tuple(Run(r.x * k, r.y * k, r.text, r.font.times(k)) for r in self.runs),
            tuple(Shape(s.x * k, s.y * k, s.width * k, s.height * k, s.ink) for s in self.shapes),
        )

    def aligned(self, width: float, align: float) -> "Block":
        block = self.within(width)
        return overlay([((width - block.width) * align, 0, block)], width)

    def padded(self, across: float, down: float) -> "Block":
        return overlay([(across, down, self)], self.width + 2 * across, self.height + 2 * down)

    def inked(self, ink: Ink | None) -> "Block":
        """With a rule below, a frame around or a shade behind."""
        if ink is None or not self:
            return self
        shape = Shape(0, 0, self.width, self.height, ink)
        return Block(self.width, self.height, self.runs, (shape, *self.shapes))


def overlay(
    placed: Iterable[tuple[float, float, Block]], width: float = 0, height: float = 0
) -> Block:
    runs: list[Run] = []
    shapes: list[Shape] = []
    for x, y, block in placed:
        runs += [Run(r.x + x, r.y + y, r.text, r.font) for r in block.runs]
        shapes += [Shape(s.x + x, s.y + y, s.width, s.height, s.ink) for s in block.shapes]
        width, height = max(width, x + block.width), max(height, y + block.height)
    return Block(width, height, tuple(runs), tuple(shapes))


def stack(blocks: Iterable[Block], gap: float = 0, align: float = LEFT) -> Block:
    present = [block for block in blocks if block]
    width = max((block.width for block in present), default=0)
    placed, y = [], 0.0
    for block in present:
        placed.append(((width - block.width) * align, y, block))
        y += block.height + gap
    return overlay(placed)


def beside(blocks: Sequence[Block], gap: float = 0, level: float = TOP) -> Block:
    height = max((block.height for block in blocks), default=0)
    placed, x = [], 0.0
    for block in blocks:
        placed.append((x, (height - block.height) * level, block))
        x += block.width + gap
    return overlay(placed)


def spaced(blocks: Sequence[Block], width: float, gap: float) -> Block:
    """Side by side over the whole width, at least `gap` apart."""
    spare = (width - sum(block.width for block in blocks)) / max(len(blocks) - 1, 1)
    return beside(blocks, max(spare, gap)).within(width)


def paragraph(text: Text, font: Font, width: float = 1e6, align: float = LEFT) -> Block:
    """Broken at newlines and wrapped to `width`; the block is as wide as its longest line."""
    if not text:
        return Block()
    lines = [line for part in text.split("\n") for line in _wrapped(part, font, width)]
    widths = [font.width(line.chars) for line in lines]
    step, widest = font.size * font.leading, max(widths)
    runs = tuple(
        Run((widest - used) * align, index * step + (step - font.size) / 2, line, font)
        for index, (line, used) in enumerate(zip(lines, widths, strict=True))
    )
    return Block(widest, step * len(lines), runs)


def _wrapped(text: Text, font: Font, width: float) -> list[Text]:
    if font.width(text.chars) <= width:
        return [text]
    lines, start, end = [], 0, 0
    for word in text.chars.split(" "):
        if end > start and font.width(text.chars[start : end + len(word)]) > width:
            lines.append(text[start : end - 1])
            start = end
        end += len(word) + 1
    return [*lines, text[start:]]


def table(
    rows: Sequence[Sequence[Block]], aligns: Sequence[float], gap: float, width: float = 0
) -> list[Block]:
    """The rows with their cells in columns, spread out to `width` if that is wider."""
    if not rows:
        return []
    widths = [max(cell.width for cell in column) for column in zip(*rows, strict=True)]
    gap = max(gap, (width - sum(widths)) / max(len(widths) - 1, 1))
    return [table_row(row, widths, aligns, gap) for row in rows]


def table_row(
    cells: Sequence[Block],
    widths: Sequence[float],
    aligns: Sequence[float],
    gap: float,
    level: float = TOP,
) -> Block:
    height = max(cell.height for cell in cells)
    placed, x = [], 0.0
    for cell, width, align in zip(cells, widths, aligns, strict=True):
        cell = cell.within(width)
        placed.append((x + (width - cell.width) * align, (height - cell.height) * level, cell))
        x += width + gap
    return overlay(placed, x - gap)
