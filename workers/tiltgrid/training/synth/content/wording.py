"""A bill's values and the phrases around them, as tagged text."""

import re
from collections.abc import Callable
from datetime import timedelta
from decimal import Decimal

from tiltgrid.training.synth.content.bill import Bill, make_number
from tiltgrid.training.synth.content.identifiers import make_tax_id
from tiltgrid.training.synth.content.items import cents
from tiltgrid.training.synth.content.notation import Notation
from tiltgrid.training.synth.content.parties import Party
from tiltgrid.training.synth.content.phrasebook import Phrasebook
from tiltgrid.training.synth.text import Tag, Text, tagged

_SLOT = re.compile(r"\{(\w+)\}")
Pair = tuple[Text, Text]


class Wording:
    def __init__(self, book: Phrasebook, bill: Bill) -> None:
        self.book, self.bill, self.dice = book, bill, book.dice
        self.notation = Notation(book, till=bill.form == "receipt", scale=bill.scale)
        folio = (bill.form, bill.trade) == ("invoice", "hotel") and self.dice.chance(0.3)
        self.title = book["title_folio" if folio else f"title_{bill.form}"]
        self.sign = -1 if bill.form == "credit_note" and self.dice.chance(0.45) else 1
        self._english = (
            Phrasebook(self.dice, "en", book.country) if self.dice.chance(0.05) else None
        )
        self._values = self._names() | self._dates() | self._amounts()

    def value(self, name: str) -> Text:
        """Empty where the bill has no such value."""
        return self._values[name]()

    def say(self, key: str, **given: Text) -> Text:
        """One of the entry's phrases for which the bill has every value, if one is found."""
        for _ in range(6):
            if said := self.fill(self.book[key], **given):
                return said
        return Text()

    def caption(self, key: str) -> Text:
        """Followed by its English on a bill in two languages."""
        said = self.say(key)
        if self._english is None or self.book.language == "en":
            return said
        return said + " / " + self.fill(self._english[key])

    def several(self, key: str, count: int, **given: Text) -> list[Text]:
        """Up to `count` different phrases, in the entry's order."""
        phrases = self.book.entries[key]
        chosen = sorted(self.dice.sample(range(len(phrases)), min(count, len(phrases))))
        forms = (self.book.opened(key) or phrases[index] for index in chosen)
        said = (self.fill(self.book.expand(form), **given) for form in forms)
        return [text for text in said if text]

    def fill(self, phrase: str, **given: Text) -> Text:
        text = Text()
        for index, part in enumerate(_SLOT.split(phrase)):
            if index % 2 == 0:
                text += part
            elif value := given[part] if part in given else self.value(part):
                text += value
            else:
                return Text()
        return text

    def pairs(self, key: str, count: int) -> list[Pair]:
        parts = (text.split(">") for text in self.several(key, count))
        return [(caption, value) for caption, value in parts]

    def money(
        self, amount: Decimal, *names: str, row: int | None = None, symbol: bool = True
    ) -> Text:
        """With the sign that the bill gives its sums."""
        return self.notation.money(self.sign * amount, *names, row=row, symbol=symbol)

    def address(self, lines: tuple[str, ...], name: str, separator: str = "\n") -> Text:
        if separator != "\n":
            lines = tuple(line.rstrip(",") for line in lines)
        return tagged(separator.join(lines), Tag(name))

    def tax_numbers(self, party: Party, role: str) -> list[Pair]:
        numbers = [("tax_id", party.tax_id)] if party.tax_id else []
        second = self.book.share("tax_number_share") and (role == "seller" or self.dice.chance(0.4))
        if second and party.tax_number:
            numbers.insert(self.dice.one(0, 1), ("tax_number", party.tax_number))
            numbers = numbers[: self.dice.one(1, 2)]
        return [self._tax_pair(key, _number(f"{role}_tax_id", number)) for key, number in numbers]

    def _tax_pair(self, key: str, number: Text) -> Pair:
        dice, caption = self.dice, self.say(key)
        if dice.chance(0.05):
            number += " " + self.say("tax_id_suffix")
        if number.chars[0].isdigit() and not caption.chars[-1].isdigit() and dice.chance(0.08):
            return Text(), caption + number
        if number.chars[:2] == self.book.country[:2] and dice.chance(0.06):
            return Text(), number
        return caption, number

    def _names(self) -> dict[str, Callable[[], Text]]:
        book, bill, seller = self.book, self.bill, self.bill.seller
        reference = book["reference_form"]
        order, customer, credited = (
            make_number(book, key, bill.issued - timedelta(20))
            for key in ("order_form", "customer_form", "number_form")
        )
        if bill.odd_numbers and self.dice.chance(0.7):
            order = book["odd_number"]
        bic, bank = book["bic_form"].replace("..", book.country[:2]), book["bank_name"]
        terms = book["terms"].replace("{days}", str(bill.days_to_pay))
        levies = {line.name for line in bill.sums.taxes}
        tax = levies.pop() if len(levies) == 1 else book["tax"]
        return {
            "title": lambda: tagged(self.title),
            "invoice_number": lambda: _id("invoice_number", bill.number),
            "purchase_order": lambda: _id("purchase_order", order),
            "customer_number": lambda: _id("customer_number", customer),
            "credited_invoice": lambda: _id("credited_invoice", credited),
            "payment_reference": lambda: _id("payment_reference", reference),
            "number_as_reference": lambda: tagged(
                bill.number, Tag("invoice_number"), Tag("payment_reference")
            ),
            "other_number": lambda: tagged(make_number(book, "number_form", bill.issued)),
            "payment_terms": lambda: tagged(terms, Tag("payment_terms")),
            "seller_name": lambda: tagged(seller.name, Tag("seller_name")),
            "brand": lambda: tagged(seller.brand, Tag("seller_name")),
            "outlet": lambda: tagged(seller.outlet, Tag("seller_name")),
            "other_tax_id": lambda: tagged(make_tax_id(book)),
            "seller_address": lambda: self.address(seller.address, "seller_address", ", "),
            "seller_tax_id": lambda: _number("seller_tax_id", seller.tax_id),
            "buyer_name": lambda: tagged(bill.buyer.name, Tag("buyer_name")),
            "buyer_address": lambda: self.address(bill.buyer.address, "buyer_address", ", "),
            "buyer_tax_id": lambda: _number("buyer_tax_id", bill.buyer.tax_id),
            "iban": lambda: _number("iban", seller.iban),
            "buyer_iban": lambda: tagged(bill.buyer.iban or ""),
            "bic": lambda: _id("bic", bic),
            "bank": lambda: tagged(bank),
            "web": lambda: tagged(self.dice.one("www.", "www.", "", "https://") + seller.domain),
            "email": lambda: tagged(f"{book['mailbox']}@{seller.domain}"),
            "tax": lambda: tagged(tax),
        }

    def _dates(self) -> dict[str, Callable[[], Text]]:
        dice, issued, write = self.dice, self.bill.issued, self.notation.date
        due = issued + timedelta(self.bill.days_to_pay)
        end = issued - timedelta(dice.one(0, 1, 3, issued.day, -30))
        hour, minute = dice.randint(6, 23), dice.randrange(60)
        clock = self.book["clock"].format(H=hour, h=hour % 12 or 12, m=minute, s=dice.randrange(60))
        return {
            "issue_date": lambda: write(issued, "issue_date"),
            "due_date": lambda: write(due, "due_date"),
            "service_start": lambda: write(end - timedelta(30), "service_start"),
            "service_end": lambda: write(end, "service_end"),
            "arrival": lambda: write(self.bill.items[0].day, "service_start"),
            "departure": lambda: write(issued, "service_end"),
            "earlier": lambda: write(issued - timedelta(dice.one(0, 0, 1, 2, 5, 9, 16, 31))),
            "later": lambda: write(issued + timedelta(dice.randint(2, 40))),
            "days": lambda: tagged(str(self.bill.days_to_pay)),
            "year": lambda: tagged(str(issued.year)),
            "time": lambda: tagged(clock),
        }

    def _amounts(self) -> dict[str, Callable[[], Text]]:
        bill, total = self.bill, self.bill.sums.total
        due_names = ("amount_due", "total") if bill.due == total else ("amount_due",)
        return {
            "currency": self.notation.currency,
            "code": lambda: self.notation.currency(code=True),
            "total": lambda: self.money(total, "total"),
            "bare_total": lambda: self.money(total, "total", symbol=False),
            "amount_due": lambda: self.money(bill.due, *due_names),
            "bare_due": lambda: self.money(bill.due, *due_names, symbol=False),
            "converted": lambda: self.money(cents(total * Decimal("1.17")), symbol=False),
            "early_price": lambda: self.money(cents(total * Decimal("0.98"))),
            "small_sum": lambda: self.money(cents(total * self.dice.randint(2, 25) / 100)),
        }


def _id(name: str, value: str) -> Text:
    return tagged(value, Tag(name))


def _number(name: str, printed: str | None) -> Text:
    return tagged(printed, Tag(name, value=printed.replace(" ", ""))) if printed else Text()
