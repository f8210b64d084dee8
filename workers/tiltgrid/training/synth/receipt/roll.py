"""A till's paper roll, printed line by line."""

from collections.abc import Sequence

from tiltgrid.training.synth.blocks import (
    BOTTOM,
    CENTRE,
    LEFT,
    RIGHT,
    TOP,
    Block,
    Font,
    overlay,
    paragraph,
    spaced,
    stack,
    table,
    table_row,
)
from tiltgrid.training.synth.dice import Dice
from tiltgrid.training.synth.text import Text, join, tagged


class Roll:
    def __init__(self, dice: Dice) -> None:
        self.dice = dice
        family = dice.weighted({"Courier": 3, "Helvetica": 1})
        self.font = Font(family, 9, dice.uniform(1.1, 1.5), dice.uniform(0.82, 1.12))
        self.width = self.font.width("0") * dice.one(30, 36, 40, 42, 42, 42, 44, 48, 56)
        self.large = dice.one(
            self.font.bold(),
            self.font.bold().times(1.4),
            self.font._replace(stretch=self.font.stretch * 1.8),
            self.font._replace(size=16, stretch=self.font.stretch * 0.56),
        )
        self.capitals = dice.chance(0.3)
        self._divider = dice.one("-", "-", "=", "*", "_", "", "", "")
        self._level = dice.one(TOP, TOP, BOTTOM)
        self._blocks: list[Block] = []

    def print(
        self, text: Text, align: float = LEFT, font: Font | None = None, indent: float = 0
    ) -> None:
        """Parts that `>` divides are spread over the line. `indent` is a share of the width."""
        font, width = font or self.font, self.width * (1 - indent)
        for line in self._cased(text).split("\n"):
            parts = line.split(">")
            if len(parts) == 1:
                block = paragraph(line, font, width, align).aligned(width, align)
            elif len(parts) == 2:
                right = paragraph(parts[1], font)
                room = max(width - right.width - font.size, width * 0.4)
                cells = [paragraph(parts[0], font, room), right]
                block = table_row(cells, [room, right.width], [LEFT, RIGHT], font.size, self._level)
            else:
                block = spaced([paragraph(part, font) for part in parts], width, font.size)
            self._blocks.append(block.aligned(width, LEFT).aligned(self.width, RIGHT))

    def print_framed(self, text: Text, font: Font) -> None:
        """Centred, and now and then between stars."""
        stars = self.dice.one("*", "**", "***", "-") if self.dice.chance(0.1) else ""
        self.print(f"{stars} " + text + f" {stars}" if stars else text, CENTRE, font)

    def print_lines(self, texts: Sequence[Text], align: float = LEFT) -> None:
        self.print(join("\n", texts), align)

    def print_table(self, rows: Sequence[Sequence[Text]], wordy: int | None = None) -> None:
        """The `wordy` column is set to the left, and wraps."""
        font, gap = self.font, self.font.size * 0.7
        cells = [[paragraph(self._cased(text), font) for text in row] for row in rows]
        aligns = [LEFT if index in (0, wordy) else RIGHT for index in range(len(rows[0]))]
        if wordy is not None:
            widths = [
                max(cell.width for cell in column) + gap for column in zip(*cells, strict=True)
            ]
            room = max(self.width - sum(widths) + widths[wordy], self.width * 0.35)
            for row, texts in zip(cells, rows, strict=True):
                row[wordy] = paragraph(self._cased(texts[wordy]), font, room).aligned(room, LEFT)
        self._blocks += [row.within(self.width) for row in table(cells, aligns, gap, self.width)]

    def divide(self) -> None:
        if self._divider and self.dice.chance(0.55):
            count = int(self.width / self.font.width(self._divider))
            self._blocks.append(paragraph(tagged(self._divider * count), self.font))
        elif self.dice.chance(0.8):
            self.feed(self.dice.uniform(0.5, 1.8))

    def feed(self, lines: float) -> None:
        self._blocks.append(Block(self.width, self.font.size * lines))

    def torn_off(self) -> Block:
        dice, printed = self.dice, stack(self._blocks)
        side = dice.uniform(60, 240) if dice.chance(0.12) else dice.uniform(6, 26)
        left, top = side * dice.uniform(0.6, 1.4), dice.uniform(8, 60)
        height = top + printed.height + dice.uniform(10, 70)
        return overlay([(left, top, printed)], self.width + 2 * side, height)

    def _cased(self, text: Text) -> Text:
        return text.upper() if self.capitals else text
