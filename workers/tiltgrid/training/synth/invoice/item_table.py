"""The item table, row by row, so that pages can break between rows."""

from datetime import date
from decimal import Decimal

from tiltgrid.training.synth.blocks import (
    BOTTOM,
    CENTRE,
    LEFT,
    MIDDLE,
    RIGHT,
    TOP,
    Block,
    overlay,
    paragraph,
    stack,
    table_row,
)
from tiltgrid.training.synth.content.items import ZERO, Item
from tiltgrid.training.synth.content.wording import Pair, Wording
from tiltgrid.training.synth.invoice.columns import Columns
from tiltgrid.training.synth.invoice.included import IncludedParts
from tiltgrid.training.synth.invoice.look import Look
from tiltgrid.training.synth.text import Tag, Text, tagged

_WORDY = ("position", "date", "code", "description", "unit", "other")
_DETAILS = {"goods": "goods_detail", "hotel": "stay_detail"}


class ItemTable:
    def __init__(self, wording: Wording, look: Look) -> None:
        self.wording, self.look, dice = wording, look, wording.dice
        self.dice, columns = dice, Columns(wording, look)
        self.keys = columns.keys
        self.font = look.font.times(min(1, 1.25 - 0.05 * len(self.keys)))
        self._heads = {key: columns.head(key) for key in self.keys}
        self._cells = [
            {key: columns.cell(key, row, item) for key in self.keys}
            for row, item in enumerate(wording.bill.items)
        ]
        figures = dice.weighted({RIGHT: 15, LEFT: 3, CENTRE: 2})
        counts = dice.one(figures, figures, CENTRE)
        self._aligns = [
            LEFT if key in _WORDY else counts if key == "quantity" else figures for key in self.keys
        ]
        self._gap = self.font.size * dice.uniform(0.7, 1.6)
        self._widths = self._measure()
        self._padding = self.font.size * dice.one(0, 0.05, 0.2, 0.3, 0.5, dice.uniform(0.3, 1.1))
        self._level = dice.weighted({TOP: 14, MIDDLE: 4, BOTTOM: 2.5})
        self._details = dice.weighted({0: 13, 0.4: 3, 1: 4}) * (
            0.6 if wording.bill.trade == "hotel" else 1
        )
        self._bullet = dice.one("- ", "• ", "  ") if dice.chance(0.22) else ""
        self._detail_font = dice.one(self.font, self.font.times(0.85), self.font.times(0.72))
        self._ruled, self._capitals = dice.chance(0.45), dice.chance(0.07)
        share = 0.5 if wording.bill.trade == "utility" else 0.16 if len(self._cells) > 3 else 0.07
        self._grouped, self._group = dice.chance(share), dice.one(1, 2, 2, 3, 3, 4)
        self._flush_headings = dice.chance(0.5)
        self._subtotals, self._remarks = dice.chance(0.5), dice.chance(0.05)
        self._sums_above = self._group > 1 and len(self._cells) > 2 and dice.chance(0.25)
        parted = dice.chance(0.3 if wording.bill.trade == "hotel" else 0.04)
        self._parts = (
            IncludedParts(wording, self.keys, symbol=look.symbol_in_rows) if parted else None
        )
        self._two_tiers = dice.one(1, -1 if "code" in self.keys else 1) * dice.chance(0.05)
        coded = "code" not in self.keys and dice.chance(0.09)
        self._coded = dice.one("{} ", "[{}] ", "{} - ") * coded

    def head(self) -> Block:
        return self._line(self._heads, heavy=self.look.strong.heavy).inked(self.look.ink)

    def rows(self) -> list[Block]:
        rows, items = [], self.wording.bill.items
        for row, (item, cells) in enumerate(zip(items, self._cells, strict=True)):
            blocks = [
                self._description(row, item) if key == "description" else paragraph(text, self.font)
                for key, text in cells.items()
            ]
            block = self._laid(blocks, self._level)
            if self._two_tiers:
                # The description has a line to itself, above its figures or below them.
                index = self.keys.index("description")
                words, blocks[index] = blocks[index], Block()
                indent = sum(self._widths[:index]) + self._gap * index
                figures = table_row(blocks, self._widths, self._aligns, self._gap)
                tiers = stack([overlay([(indent, 0, words)]), figures][:: self._two_tiers])
                block = tiers.padded(4, self._padding + 1).within(self.look.width)
            if self._remarks and self.dice.chance(0.3):
                remark = self._line({"description": self.wording.say("table_remark")})
                block = stack([remark, block])
            if self._parts:
                block = stack([block, *map(self._line, self._parts.lines(item))])
            block = block.inked("rule" if self._ruled else None)
            first = row - row % self._group
            part = sum((item.amount for item in items[first : first + self._group]), ZERO)
            if self._grouped and row == first:
                heading = {"description": self.wording.say("section")}
                if self._sums_above:
                    heading["amount"] = self._money(part)
                block = stack([self._heading(heading), block])
            last = row in (first + self._group - 1, len(items) - 1)
            if self._grouped and self._subtotals and last and not self._sums_above:
                block = stack([block, self._sum_line("subtotal", part)])
            rows.append(block)
        return rows

    def carried(self, amount: Decimal) -> Block:
        return self._sum_line("carried", amount)

    def sums(self, pairs: list[Pair]) -> Block:
        """Further rows of the table: values in its last column, captions in an earlier one."""
        needed = max(self.font.bold().width(self.look.caption(text).chars) for text, _ in pairs)
        last = max(self._widths[-1], *(self.font.bold().width(value.chars) for _, value in pairs))
        room = self.look.width - 8 - 2 * self._gap - last
        starts = [sum(self._widths[:i]) + self._gap * (i - 1) for i in range(1, len(self.keys))]
        indent = self.dice.choice([0, *(x for x in starts if x + needed < room)][-3:])
        widths = [indent, room - indent, last]
        aligns = [LEFT, self.dice.one(LEFT, RIGHT), self._aligns[-1]]
        rows = []
        for caption, value in pairs:
            font = self.font.bold(value.prints("total"))
            cells = [Block(), paragraph(self.look.caption(caption), font), paragraph(value, font)]
            rows.append(table_row(cells, widths, aligns, self._gap).padded(4, self._padding))
        return stack(rows).within(self.look.width)

    def empty_rows(self) -> Block:
        """A spreadsheet's unused rows still show their formula's result."""
        count = self.dice.randint(1, 5) * self.dice.chance(0.025)
        return stack([self._line({"amount": self._money(ZERO)})] * count)

    def payment_row(self, day: date) -> Block:
        """A folio lists the guest's payment among the charges."""
        wording, bill = self.wording, self.wording.bill
        if bill.trade != "hotel" or not bill.prepaid:
            return Block()
        own = "payment" in self.keys
        paid = bill.prepaid if own and self.dice.chance(0.6) else -bill.prepaid
        return self._line(
            {
                "date": wording.notation.date(day, short=True),
                "description": wording.say(self.dice.one("card", "card", "folio_payment")),
                "payment" if own else "amount": self._money(paid, "prepaid"),
            }
        )

    def note_row(self) -> Block:
        """A remark directly under the last row."""
        if not self.dice.chance(0.08):
            return Block()
        note = paragraph(self.wording.say("note"), self._detail_font, self.look.width * 0.8)
        return note.padded(4, self._padding)

    def sum_row(self) -> Block:
        """The sums under their columns, where the columns add up to the bill's own sums."""
        sums, bill = self.wording.bill.sums, self.wording.bill
        plain = "amount" in self.keys and not (sums.discount or sums.shipping or sums.rounding)
        share = 0.04 if {"gross", "tax", "payment"}.isdisjoint(self.keys) else 0.6
        if not plain or not self.dice.chance(share):
            return Block()
        names = ["total"] * (sums.subtotal == sums.total)
        names += ["net_total"] * (bool(sums.taxes) and not sums.inclusive)
        count = sum((item.quantity for item in bill.items), ZERO)
        cells = {
            "description": self.wording.say("sum"),
            "quantity": tagged(self.wording.notation.number(count, 0) * self.dice.chance(0.4)),
            "amount": self._money(sums.subtotal, *names),
            "tax": self._money(sums.tax, "tax_total"),
            "gross": self._money(sums.total, "total"),
            "payment": self._money(bill.prepaid, *["prepaid"] * bool(bill.prepaid)),
        }
        return self._line(cells, heavy=True)

    def _heading(self, cells: dict[str, Text]) -> Block:
        """Set off by its weight and by room above it, and often begun at the table's edge."""
        if self._flush_headings and "amount" not in cells:
            line = paragraph(cells["description"], self.font.bold().times(1.1), self.look.width - 8)
            line = line.padded(4, self._padding)
        else:
            line = self._line(cells, heavy=True)
        return line.padded(0, self.font.size * 0.25)

    def _sum_line(self, key: str, amount: Decimal) -> Block:
        if "amount" not in self.keys:
            return Block()
        return self._line({"description": self.wording.say(key), "amount": self._money(amount)})

    def _money(self, amount: Decimal, *names: str) -> Text:
        return self.wording.money(amount, *names, symbol=self.look.symbol_in_rows)

    def _measure(self) -> list[float]:
        bold, wrapped = self.font.bold(), len(self.keys) > 6 or self.dice.chance(0.15)
        widths = []
        for key, head in self._heads.items():
            parts = head.chars.split(" ") if wrapped else [head.chars]
            parts += [line for cells in self._cells for line in cells[key].chars.split("\n")]
            widths.append(max(map(bold.width, parts)) + 2)
        flexible = self.keys.index("description")
        room = self.look.width - 8 - self._gap * (len(widths) - 1) - sum(widths) + widths[flexible]
        wanted = self.look.width * self.dice.uniform(0.26, 0.7)
        wanted = max(wanted, widths[flexible] * self.dice.one(1, 0))
        widths[flexible] = wanted = max(min(wanted, room), self.look.width * 0.24)
        extra = max(room - wanted, 0) / max(len(widths) - 1, 1)
        return [width + extra * (index != flexible) for index, width in enumerate(widths)]

    def _description(self, row: int, item: Item) -> Block:
        wording, tag = self.wording, Tag("line_items.description", row)
        width = self._widths[self.keys.index("description")]
        name = tagged(item.description.upper() if self._capitals else item.description, tag)
        if self._coded:
            name = tagged(self._coded.format(item.code), tag) + name
        parts = [paragraph(name, self.font.bold(self._details == 1 and self._ruled), width)]
        key = _DETAILS.get(wording.bill.trade, "service_detail")
        detailed = not item.extra and self.dice.chance(self._details)
        for _ in range(self.dice.one(1, 1, 1, 1, 1, 2, 2, 3, 5 if row < 3 else 1) * detailed):
            parts.append(
                paragraph(
                    tagged(self._bullet + wording.say(key).chars, tag), self._detail_font, width
                )
            )
        return stack(parts)

    def _line(self, cells: dict[str, Text], *, heavy: bool = False) -> Block:
        font = self.font.bold(heavy)
        return self._laid(
            [
                paragraph(cells.get(key, Text()), font, width, align)
                for key, width, align in zip(self.keys, self._widths, self._aligns, strict=True)
            ],
            TOP,
        )

    def _laid(self, cells: list[Block], level: float) -> Block:
        row = table_row(cells, self._widths, self._aligns, self._gap, level)
        return row.padded(4, self._padding).within(self.look.width)
