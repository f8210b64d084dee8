"""The item table, row by row, so that pages can break between rows."""

from decimal import Decimal

from tiltgrid.training.synth.blocks import (
    BOTTOM,
    CENTRE,
    LEFT,
    MIDDLE,
    RIGHT,
    TOP,
    Block,
    paragraph,
    stack,
    table_row,
)
from tiltgrid.training.synth.content.items import Item
from tiltgrid.training.synth.content.wording import Wording
from tiltgrid.training.synth.invoice.columns import Columns
from tiltgrid.training.synth.invoice.look import Look
from tiltgrid.training.synth.text import Tag, Text, tagged

_WORDY = ("position", "date", "code", "description", "unit", "other")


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
        self._padding = self.font.size * dice.one(0.05, 0.2, 0.3, 0.5, dice.uniform(0.3, 1.1))
        self._level = dice.weighted({TOP: 14, MIDDLE: 4, BOTTOM: 1.5})
        self._details = dice.weighted({0: 13, 0.4: 3, 1: 4}) * (wording.bill.trade != "hotel")
        self._detail_font = dice.one(self.font, self.font.times(0.85))
        self._ruled, self._capitals = dice.chance(0.45), dice.chance(0.07)
        self._grouped = len(self._cells) > 3 and dice.chance(0.08)
        self._coded = "code" not in self.keys and dice.chance(0.07)

    def head(self) -> Block:
        return self._line(self._heads, heavy=self.look.strong.heavy).inked(self.look.ink)

    def rows(self) -> list[Block]:
        rows = []
        for row, (item, cells) in enumerate(zip(self.wording.bill.items, self._cells, strict=True)):
            blocks = [
                self._description(row, item) if key == "description" else paragraph(text, self.font)
                for key, text in cells.items()
            ]
            block = self._laid(blocks, self._level).inked("rule" if self._ruled else None)
            if self._grouped and row % 3 == 0:
                heading = self._line({"description": self.wording.say("section")}, heavy=True)
                block = stack([heading, block])
            rows.append(block)
        return rows

    def carried(self, amount: Decimal) -> Block:
        if "amount" not in self.keys:
            return Block()
        return self._line(
            {"description": self.wording.say("carried"), "amount": self._money(amount)}
        )

    def payment_row(self) -> Block:
        """A folio lists the guest's payment among the charges."""
        wording, bill = self.wording, self.wording.bill
        if bill.trade != "hotel" or not bill.prepaid:
            return Block()
        own = "payment" in self.keys
        paid = bill.prepaid if own and self.dice.chance(0.6) else -bill.prepaid
        return self._line(
            {
                "date": wording.notation.date(bill.issued, short=True),
                "description": wording.say("card"),
                "payment" if own else "amount": self._money(paid, "prepaid"),
            }
        )

    def sum_row(self) -> Block:
        """The sums under their columns, where the columns add up to the bill's own sums."""
        sums, bill = self.wording.bill.sums, self.wording.bill
        plain = not (sums.discount or sums.shipping or sums.rounding)
        if not plain or {"gross", "tax", "payment"}.isdisjoint(self.keys) or self.dice.chance(0.4):
            return Block()
        names = ["total"] * (sums.subtotal == sums.total) + ["net_total"] * (not sums.inclusive)
        cells = {
            "description": self.wording.say("sum"),
            "amount": self._money(sums.subtotal, *names),
            "tax": self._money(sums.tax, "tax_total"),
            "gross": self._money(sums.total, "total"),
            "payment": self._money(bill.prepaid, *["prepaid"] * bool(bill.prepaid)),
        }
        return self._line(cells, heavy=True)

    def _money(self, amount: Decimal, *names: str) -> Text:
        return self.wording.money(amount, *names, symbol=self.look.symbol_in_rows)

    def _measure(self) -> list[float]:
        bold, wrapped = self.font.bold(), len(self.keys) > 6 or self.dice.chance(0.15)
        widths = []
        for key, head in self._heads.items():
            parts = head.chars.split(" ") if wrapped else [head.chars]
            parts += [cells[key].chars for cells in self._cells]
            widths.append(max(map(bold.width, parts)) + 2)
        flexible = self.keys.index("description")
        room = self.look.width - 8 - self._gap * (len(widths) - 1) - sum(widths) + widths[flexible]
        wanted = max(self.look.width * self.dice.uniform(0.24, 0.62), widths[flexible])
        widths[flexible] = wanted = max(min(wanted, room), self.look.width * 0.24)
        extra = max(room - wanted, 0) / max(len(widths) - 1, 1)
        return [width + extra * (index != flexible) for index, width in enumerate(widths)]

    def _description(self, row: int, item: Item) -> Block:
        wording, tag = self.wording, Tag("line_items.description", row)
        width = self._widths[self.keys.index("description")]
        name = tagged(item.description.upper() if self._capitals else item.description, tag)
        if self._coded:
            name = tagged(f"{item.code} ", tag) + name
        parts = [paragraph(name, self.font.bold(self._details == 1 and self._ruled), width)]
        if self.dice.chance(self._details):
            key = "goods_detail" if wording.bill.trade == "goods" else "service_detail"
            parts.append(paragraph(tagged(wording.say(key).chars, tag), self._detail_font, width))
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
