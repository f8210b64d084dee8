"""The habits of one seller's stationery, and the small forms that all its parts share."""

from collections.abc import Sequence

from tiltgrid.training.synth.blocks import (
    CENTRE,
    LEFT,
    RIGHT,
    Block,
    Font,
    Ink,
    beside,
    paragraph,
    spaced,
    stack,
    table,
    table_row,
)
from tiltgrid.training.synth.content.wording import Pair, Wording
from tiltgrid.training.synth.text import Text, join, tagged


class Look:
    def __init__(self, wording: Wording) -> None:
        dice = self.dice = wording.dice
        letter = wording.book.share("letter_paper_share")
        self.paper = (612.0, 792.0) if letter else (595.0, 842.0)
        self.margin = dice.uniform(22, 72)
        self.width = self.paper[0] - self.margin - dice.one(self.margin, dice.uniform(22, 60))
        family = dice.weighted({"Helvetica": 16, "Times": 3, "Courier": 1})
        size = dice.triangular(6.3, 12.5, 8.4) * (0.9 if family == "Courier" else 1)
        self.font = Font(family, size, dice.triangular(1.1, 1.75, 1.25), dice.uniform(0.95, 1.15))
        self.small = self.font.times(dice.uniform(0.68, 0.92))
        self.strong = self.font.bold(dice.chance(0.8))
        self.gap = size * dice.triangular(0.8, 5.5, 2.2)
        self.colon = dice.weighted(
            {":": 10, "": 8, " :": 6 if wording.book.language == "fr" else 1}
        )
        self.capitals = dice.chance(0.2)
        self.ink: Ink | None = dice.one("rule", "rule", "shade", "shade", "frame", None)
        self.symbol_in_sums = dice.chance(0.8)
        self.symbol_in_rows = self.symbol_in_sums and dice.chance(0.65)
        self.boxed = wording.book.share("boxed_share")
        self.separator = dice.one(" · ", " • ", " | ", " - ", ", ", ", ", " – ", "   ")

    def caption(self, text: Text, *, colon: bool = True) -> Text:
        text = text.upper() if self.capitals else text
        return text + self.colon if colon and text and not text.chars.endswith(":") else text

    def inline(self, pair: Pair) -> Text:
        caption, value = pair
        if not caption:
            return value
        if caption.chars.endswith("#") and not self.colon:
            return caption + value
        return caption + (self.colon or self.dice.one(":", "")) + " " + value

    def lines(self, pairs: Sequence[Pair], separator: str = "\n") -> Text:
        return join(separator, map(self.inline, pairs))

    def listing(self, pairs: Sequence[Pair], width: float, align: float = LEFT) -> Block:
        """Captions with their values: to the left of them, above them or run in."""
        dice, font = self.dice, self.font
        form = dice.weighted({"columns": 12, "inline": 6, "above": 2 if len(pairs) < 6 else 0})
        if dice.chance(0.012):
            cells = [[paragraph(text, font) for text in reversed(pair)] for pair in pairs]
            return stack(table(cells, (LEFT, LEFT), font.size)).within(width)
        if form == "inline":
            return paragraph(self.lines(pairs), font, width * 1.2, align).within(width)
        if form == "above":
            return stack(self._headed(pairs, align), font.size * 0.5, align).within(width)
        heads, values = dice.one((self.strong, font), (font, font), (font, self.strong))
        aligns = dice.one((LEFT, LEFT), (LEFT, LEFT), (LEFT, RIGHT), (RIGHT, RIGHT), (RIGHT, LEFT))
        lined_up = self.colon == " :" and aligns == (LEFT, LEFT)
        rows = [
            [
                paragraph(self.caption(caption, colon=not lined_up), heads),
                paragraph(": " + value if lined_up else value, values, width * 0.7),
            ]
            for caption, value in pairs
        ]
        return stack(table(rows, aligns, font.size * dice.uniform(0.6, 3))).within(width)

    def strip(self, pairs: Sequence[Pair], width: float) -> Block:
        """Captions in a row above their values, as on a printed form."""
        if not pairs:
            return Block()
        if len(pairs) > 6:
            halves = (pairs[: len(pairs) // 2], pairs[len(pairs) // 2 :])
            return stack([self.strip(half, width) for half in halves], self.font.size)
        if self.dice.chance(0.2) and len(pairs) < 5:
            cells = [paragraph(self.inline(pair), self.font) for pair in pairs]
            return beside(cells, self.font.size * self.dice.uniform(1.5, 7)).within(width)
        if self.dice.chance(0.3):
            return self._ragged_strip(pairs, width)
        if self.dice.chance(0.55):
            cells = self._headed(pairs, LEFT)
            if len(cells) < 3:
                return beside(cells, self.font.size * 4).within(width)
            return spaced(cells, width * self.dice.uniform(0.8, 1), self.font.size)
        cells = self._headed(pairs, CENTRE)
        spare = max(width - sum(cell.width for cell in cells), 8 * len(cells)) / len(cells) / 2
        return beside([cell.padded(min(spare, 30), 3).inked("frame") for cell in cells]).within(
            width
        )

    def cells(self, pairs: Sequence[Pair], align: float = LEFT) -> Block:
        """Rows of frames over the whole width, each with a tiny caption above its value."""
        if len(pairs) > 5:
            half = len(pairs) // 2
            return stack([self.cells(pairs[:half], align), self.cells(pairs[half:], align)])
        tiny = self.font.times(0.7)
        heads = [paragraph(self.caption(head, colon=False), tiny) for head, _ in pairs]
        values = [paragraph(value or tagged(" "), self.font) for _, value in pairs]
        widths = [max(h.width, v.width) for h, v in zip(heads, values, strict=True)]
        spare = max((self.width - sum(widths)) / len(pairs) - 6, 0)
        framed = [
            stack([head, value.aligned(width + spare, align)]).padded(3, 1).inked("frame")
            for head, value, width in zip(heads, values, widths, strict=True)
        ]
        return beside(framed).within(self.width)

    def _ragged_strip(self, pairs: Sequence[Pair], width: float) -> Block:
        """Tight columns whose captions and values are aligned differently."""
        dice, font = self.dice, self.font
        heads = [paragraph(self.caption(head, colon=False), self.strong) for head, _ in pairs]
        values = [paragraph(value, font) for _, value in pairs]
        spare = font.size * dice.uniform(0, 3)
        widths = [max(h.width, v.width) + spare for h, v in zip(heads, values, strict=True)]
        aligns, gap = dice.sample((LEFT, CENTRE, RIGHT), 2), font.size * dice.uniform(0.6, 1.5)
        top, bottom = (
            table_row(cells, widths, [align] * len(cells), gap)
            for cells, align in zip((heads, values), aligns, strict=True)
        )
        return stack([top.inked(self.ink), bottom], dice.uniform(0, 5)).within(width)

    def _headed(self, pairs: Sequence[Pair], align: float) -> list[Block]:
        head, colon = self.dice.one(self.strong, self.small), self.dice.chance(0.4)
        return [
            stack(
                [paragraph(self.caption(caption, colon=colon), head), paragraph(value, self.font)],
                align=align,
            )
            for caption, value in pairs
        ]
