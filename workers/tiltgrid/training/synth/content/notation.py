"""How one document writes its numbers, money and dates."""

from datetime import date
from decimal import Decimal

from babel.dates import format_date

from tiltgrid.training.synth.content.phrasebook import Phrasebook
from tiltgrid.training.synth.text import HARD_SPACE, Tag, Text, tagged

_ORDINALS = {1: "st", 2: "nd", 3: "rd", 21: "st", 22: "nd", 23: "rd", 31: "st"}


class Notation:
    def __init__(self, book: Phrasebook, *, till: bool, scale: int = 1) -> None:
        """A `scale` above 1 turns cents into the units of a currency without decimals."""
        dice, self._scale = book.dice, scale
        self._language = book.language
        currency = "whole_currency" if scale > 1 else "currency" if till else "invoice_currency"
        self.code, *symbols = book[currency].split(" ")
        self.symbol = dice.favour(symbols)
        # A sample such as `1.234,50` shows both marks.
        sample = book["whole_numbers" if scale > 1 else "numbers"]
        if book.language == "en" and not till and dice.chance(0.06):
            sample = book["rare_numbers"]
        self._group, self._point = sample[1:-6].replace(" ", HARD_SPACE), sample[-3]
        self._lakhs = self.code == "INR" and dice.chance(0.6)
        form = book["money"]
        if self.symbol.isalpha() and dice.chance(0.9):
            form = dice.one("c n", "n c") if form == "cn" else form.replace("nc", "n c")
        if form[0] == "c" and not till and dice.chance(0.05):
            form = "c      n"  # a spreadsheet's accounting format
        self._before, self._after = form.replace(" ", HARD_SPACE).split("n")
        self._filler = "*" if till and dice.chance(0.03) else ""
        self._sign_inside = dice.chance(0.3)
        self._whole = "" if not till and dice.chance(0.09) else None
        if self._point == "," and dice.chance(0.02):
            self._whole = ",-"
        if scale > 1:
            self._whole = ""
        self._bare_cents = till and dice.chance(0.12 if self._point == "." else 0.02)
        self._minus = dice.weighted(
            {"-{}": 16, "−{}": 1, "- {}": 1, "{}-": 2, "({})": 1, "{} CR": 0.3}
        )
        self._quantity_places = dice.weighted({0: 60 if till else 16, 1: 1, 2: 4, 3: 1})
        self._rate_places = dice.weighted({0: 12, 1: 2, 2: 4})
        self.percent = dice.weighted({"%": 3, f"{HARD_SPACE}%": 1 if self._point == "." else 2})
        self._dates = book["short_dates" if dice.chance(0.93 if till else 0.62) else "long_dates"]
        self._short_dates = book["short_dates"] if "MMMM" in self._dates else self._dates

    def number(self, value: Decimal, places: int) -> str:
        """With at least `places` decimals, and more where the value needs them."""
        whole, _, fraction = f"{abs(value):,f}".partition(".")
        if self._lakhs and abs(value) >= 100_000:
            whole = f"{int(abs(value)) // 100_000},{int(abs(value)) % 100_000:06,}"
        fraction = fraction.rstrip("0").ljust(places, "0")
        return whole.replace(",", self._group) + (self._point + fraction if fraction else "")

    def currency(self, *, code: bool = False) -> Text:
        return tagged(self.code if code else self.symbol, Tag("currency", value=self.code))

    def money(
        self, amount: Decimal, *names: str, row: int | None = None, symbol: bool = True
    ) -> Text:
        """`row` goes to those of `names` that are cells of a table."""
        amount *= self._scale
        places = 2 if amount == round(amount, 2) else 4
        value = f"{amount + 0:.{places}f}"
        tags = [Tag(name, row if "." in name else None, value) for name in names]
        if self._whole is not None and amount == int(amount):
            digits = self.number(amount, 0) + self._whole
        else:
            digits = self.number(amount, 2)
        if self._bare_cents and 0 < abs(amount) < 1:
            digits = digits[1:]
        lead, trail = self._minus.replace(" ", HARD_SPACE).split("{}") if amount < 0 else ("", "")
        if not symbol:
            return self._filler + tagged(lead + digits + trail, *tags)
        before, after = (self._with_symbol(form) for form in (self._before, self._after))
        if self._sign_inside or not before:
            return before + tagged(lead + digits + trail, *tags) + after
        return tagged(lead, *tags) + before + tagged(digits + trail, *tags) + after

    def quantity(self, value: Decimal, row: int) -> Text:
        digits = ("-" if value < 0 else "") + self.number(value, self._quantity_places)
        return tagged(digits, Tag("line_items.quantity", row, f"{value.normalize():f}"))

    def rate(self, value: Decimal, *names: str, row: int | None = None, sign: bool = True) -> Text:
        tags = [Tag(name, row, f"{value.normalize():f}") for name in names]
        return tagged(self.number(value, self._rate_places), *tags) + self.percent * sign

    def date(self, day: date, *names: str, short: bool = False) -> Text:
        printed = format_date(day, self._short_dates if short else self._dates, self._language)
        printed = printed.replace("^", _ORDINALS.get(day.day, "th"))
        return tagged(printed, *(Tag(name, value=day.isoformat()) for name in names))

    def _with_symbol(self, form: str) -> Text:
        before, found, after = form.partition("c")
        return before + self.currency() + after if found else tagged(form)
