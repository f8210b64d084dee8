"""A till slip's total, taxes and payment."""

from decimal import Decimal
from math import ceil

from tiltgrid.training.synth.content.items import ZERO, cents
from tiltgrid.training.synth.content.taxes import tax_lines, tax_pairs, tax_table
from tiltgrid.training.synth.content.wording import Pair, Wording
from tiltgrid.training.synth.receipt.roll import Roll
from tiltgrid.training.synth.text import Text


class TillSums:
    def __init__(self, wording: Wording, roll: Roll) -> None:
        self.wording, self.roll, self.dice = wording, roll, wording.dice
        self.sums = wording.bill.sums
        self.symbol, self.colon = self.dice.chance(0.4), self.dice.one("", "", ":")
        self.indent = self.dice.one(0, 0, 0, 0.1, 0.3, 0.4)
        self.by_card = self.dice.chance(0.65)

    def print(self, letters: str) -> None:
        sums, dice = self.sums, self.dice
        if sums.discount:
            self._line("subtotal", sums.subtotal)
            self._line("discount_total", -sums.discount, "discount_total")
        elif not sums.inclusive and dice.chance(0.9 if sums.taxes else 0.3):
            self._line("subtotal", sums.net, "net_total")
        elif dice.chance(0.17):
            self._line("subtotal", sums.subtotal)
        early = not sums.inclusive or dice.chance(0.12)
        if early:
            self._taxes(letters)
        if sums.tip:
            self._line("tip", sums.tip, "tip")
        if sums.rounding:
            self._line("rounding", sums.rounding, "rounding")
        self._total()
        if dice.chance(0.08):
            self._total()
        steps = [self._payment] + [lambda: self._taxes(letters)] * (not early and dice.chance(0.85))
        for step in dice.shuffled(steps) if dice.chance(0.6) else steps:
            step()
            self.roll.divide()

    def _pair(self, pair: Pair) -> Text:
        return pair[0] + self.colon + ">" + pair[1]

    def _line(self, key: str, amount: Decimal, *names: str) -> None:
        value = self.wording.money(amount, *names, symbol=self.symbol)
        line = self._pair((self.wording.say(key), value))
        if key in ("cash", "card") and self.dice.chance(0.15):
            self.roll.print(line, font=self.roll.large)
        else:
            self.roll.print(line, indent=self.indent)

    def _total(self) -> None:
        wording, dice = self.wording, self.dice
        due = dice.chance(0.15)
        caption = wording.say("amount_due" if due else "till_total")
        symbol = self.symbol or dice.chance(0.3)
        if not symbol and dice.chance(0.4):
            caption += " " + wording.value(dice.one("code", "code", "currency"))
        value = wording.money(self.sums.total, "total", *["amount_due"] * due, symbol=symbol)
        font = self.roll.large if dice.chance(0.7) else None
        if dice.chance(0.12):
            self.roll.print(caption + ": " + value, dice.one(0, 0.5, 1), font)
        else:
            self.roll.print(
                self._pair((caption, value)), font=font, indent=self.indent * (not font)
            )

    def _taxes(self, letters: str) -> None:
        wording, sums, dice = self.wording, self.sums, self.dice
        if not sums.taxes:
            return
        if sums.inclusive and dice.chance(0.8 if letters else 0.35):
            self.roll.print_table(tax_table(wording, symbol=dice.chance(0.15), letters=letters))
            return
        if sums.inclusive and dice.chance(0.4):
            self.roll.print_lines(tax_lines(wording, symbol=self.symbol, letters=letters))
            return
        pairs = tax_pairs(wording, symbol=self.symbol)
        if sums.inclusive and dice.chance(0.65):
            based = len(sums.taxes) == 1 and pairs[0][1].prints("tax_lines.amount")
            names = ["net_total"] + ["tax_lines.base"] * based
            net = wording.money(sums.net, *names, row=0, symbol=self.symbol)
            pairs.insert(dice.one(0, 0, len(pairs)), (wording.say("till_net"), net))
        for pair in pairs:
            self.roll.print(self._pair(pair), indent=self.indent)

    def _payment(self) -> None:
        wording, dice, total = self.wording, self.dice, self.sums.total
        if dice.chance(0.14):
            return
        if not self.by_card:
            note = dice.one(1, 5, 10, 20, 50)
            given = total if dice.chance(0.3) else Decimal(ceil(total / note) * note)
            self._line("cash", given)
            if given > total or dice.chance(0.4):
                self._line("change", given - total)
        elif wording.bill.trade == "restaurant" and not self.sums.tip and dice.chance(0.15):
            tip = cents(total * dice.randint(5, 22) / 100)
            self._line("tip", tip, "tip")
            self._line("card", total + tip)
            self.by_card = False
        else:
            self._line("card", total)
            if dice.chance(0.2):
                self._line("change", ZERO)
