"""Priced parts of a row, which its amount already holds: they are no rows themselves."""

from decimal import Decimal

from tiltgrid.training.synth.content.items import TRADES, Item, cents
from tiltgrid.training.synth.content.wording import Wording
from tiltgrid.training.synth.text import Text, tagged


class IncludedParts:
    def __init__(self, wording: Wording, keys: list[str], *, symbol: bool) -> None:
        self.wording, self.symbol, dice = wording, symbol, wording.dice
        stay = wording.bill.trade == "hotel"
        self.package = max(wording.bill.items, key=lambda item: item.price).description
        self.column = dice.choice(
            ["description", *(key for key in ("price", "amount", "amount") if key in keys)]
        )
        self.worded = dice.chance(0.45)
        self.lead = f"{wording.book['included']} " if self.worded else dice.one("", "", "- ", "* ")
        # With no word for it, only the cells that a part leaves empty tell it from a row.
        told = self.worded or (stay and not {"date", "position", "quantity"}.isdisjoint(keys))
        self.bracketed = self.column == "amount" and (not told or dice.chance(0.25))
        self.lead = " " * dice.one(0, 2, 4) + self.lead
        self.rated = dice.chance(0.6)
        count, wares = dice.one(2, 2, 3), TRADES[wording.bill.trade].wares
        names = (wording.say("package_part" if stay else wares).chars[:30] for _ in range(8))
        self.names = [tagged(name) for name in dict.fromkeys(names)][:count]
        self.whole = not self.worded or dice.chance(0.6)

    def lines(self, item: Item) -> list[dict[str, Text]]:
        """The cells of each part, by column. The dearest ware has parts, wherever it is listed."""
        if item.description != self.package or item.amount <= 0:
            return []
        wording = self.wording
        small = [cents(item.amount * wording.dice.randint(4, 25) / 100) for _ in self.names[1:]]
        amounts = [item.amount - sum(small, Decimal()), *small]
        lines = []
        for name, amount in list(zip(self.names, amounts, strict=True))[not self.whole :]:
            cells = {"description": self.lead + name}
            price = wording.money(amount, symbol=self.symbol)
            if self.column == "description":
                cells["description"] += "  " + price
            else:
                cells[self.column] = "(" + price + ")" if self.bracketed else price
            if self.rated:
                cells["rate"] = wording.notation.rate(wording.dice.choice(wording.bill.items).rate)
            lines.append(cells)
        return lines
