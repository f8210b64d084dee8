"""Values of every form, as one document writes them."""

from datetime import date, timedelta
from decimal import Decimal

from tiltgrid.training.synth.content.notation import Notation
from tiltgrid.training.synth.content.parties import make_address
from tiltgrid.training.synth.content.phrasebook import Phrasebook
from tiltgrid.training.synth.forms.catalogue import Concept
from tiltgrid.training.synth.text import HARD_SPACE, Tag, Text, tagged


class Values:
    def __init__(self, book: Phrasebook) -> None:
        self.book, self.dice = book, book.dice
        self._notation = Notation(book, till=False)
        self.today = date(2008, 1, 1) + timedelta(self.dice.randrange(7300))
        self._offset = -20
        self._level = self.dice.spread(100, 30_000)
        self._signs = self.dice.one(0, 0.6, 1, 1, 1)
        self._cents = self.dice.chance(0.8)
        self._capitals = self.dice.one(0, 0, 0.15, 0.5, 1)

    def draw(self, concept: Concept, *names: str, row: int | None = None) -> Text:
        """`row` is given for a table's cell, which is plainer than a value that stands alone."""
        dice, detail = self.dice, concept.detail
        match concept.form:
            case "date":
                return self.date(self.day(), *names, row=row)
            case "birth":
                born = self.today - timedelta(dice.randint(6600, 22000))
                return self.date(born, *names, row=row)
            case "amount" | "price" | "count" | "number":
                return self.figure(concept, self.size(concept), *names, row=row)
            case "address":
                chars = ", ".join(line.rstrip(",") for line in make_address(self.book))
            case "choice":
                chars = dice.choice(detail)
            case "id":
                chars = self.book.expand(dice.choice(detail)) if detail else self.book["any_id"]
            case "firm" | "person" | "party":
                chars = self.book.expand(
                    dice.choice(detail) if detail else f"{{@any_{concept.form}}}"
                )
            case _:
                chars = self.book.expand(dice.choice(detail))
        chars = " ".join(chars.split())
        if dice.chance(self._capitals if row is None else self._capitals // 1):
            chars = chars.upper()
        return tagged(chars, *_tags(names, row))

    def day(self) -> date:
        """Mostly later than the last one, as an end follows its start."""
        onward = self._offset + self.dice.randint(0, 20)
        self._offset = onward if self.dice.chance(0.85) else self.dice.randint(-60, 30)
        return self.today + timedelta(self._offset)

    def date(self, day: date, *names: str, row: int | None = None) -> Text:
        printed = self._notation.date(day, short=row is not None).chars
        return tagged(printed, *_tags(names, row, day.isoformat()))

    def size(self, concept: Concept) -> Decimal:
        dice = self.dice
        if concept.form == "count":
            return Decimal(int(dice.spread(1, dice.one(9, 30, 400))))
        if concept.form == "number":
            high = 60 if "%" in concept.detail else dice.one(50, 900, 9000)
            return round(Decimal(dice.spread(1, high)), dice.one(0, 0, 1, 2))
        drawn = self._level * dice.spread(0.3, 6) / (15 if concept.form == "price" else 1)
        if self._cents and dice.chance(0.55):
            return round(Decimal(drawn), 2)
        step = dice.one(1, 5, 50) if drawn > 100 else 1
        return Decimal(int(drawn) // step * step)

    def figure(self, concept: Concept, size: Decimal, *names: str, row: int | None = None) -> Text:
        notation = self._notation
        if concept.type != "amount":
            digits = tagged(notation.number(size, 0), *_tags(names, row, f"{size.normalize():f}"))
            unit = self.dice.choice(concept.detail) if concept.detail else ""
            if unit == "%":
                return digits + notation.percent
            return digits + HARD_SPACE + unit if unit and row is None else digits
        signed = self.dice.chance(self._signs if row is None else self._signs // 1)
        text = notation.money(size, *names, row=row, symbol=signed)
        if not self._cents and size == int(size):
            whole = notation.number(size, 0)
            start = text.chars.find(notation.number(size, 2))
            if start >= 0:
                return text[: start + len(whole)] + text[start + len(whole) + 3 :]
        return text


def _tags(names: tuple[str, ...], row: int | None, value: str | None = None) -> list[Tag]:
    return [Tag(name, row if "." in name else None, value) for name in names]
