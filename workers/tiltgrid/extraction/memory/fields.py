"""What a lesson says of each header field of the seller's next bill."""

from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property

from tiltgrid.document.amounts import written
from tiltgrid.document.extraction import Cell, Document
from tiltgrid.document.fields import HEADER_FIELDS, Kind
from tiltgrid.extraction.matching import squeeze
from tiltgrid.extraction.memory.lesson import Lesson
from tiltgrid.extraction.memory.places import Place, carried, value_at
from tiltgrid.extraction.memory.sheet import REMEMBERED, Sheet
from tiltgrid.extraction.values import conventions, currencies, dates, identifiers, numbers
from tiltgrid.extraction.values.style import Conventions

_PARTIES = ("seller_", "buyer_")
_STEADY = ("bic", "customer_number", "payment_terms")
_LEGIBLE = 0.97
_SUGGESTED = 0.5


@dataclass(frozen=True)
class Recall:
    lesson: Lesson
    bill: Document
    sheet: Sheet

    def cell(self, name: str) -> Cell | None:
        """The bill's own cell wherever the lesson knows no better."""
        own, corrected = self.bill.fields.get(name), self.lesson.was_corrected(name)
        if own and own.origin in ("xml", "barcode"):
            return own
        if not corrected and own and own.confidence >= REMEMBERED:
            return own
        if name == "currency":
            return self._currency(own)
        if name not in self.lesson.approved.fields:
            return None if own and self._is_same_mistake(name, own) else own
        # An account that the model has found may be a new one, which must not be hidden.
        steady = name.startswith(_PARTIES) or name in _STEADY or (name == "iban" and corrected)
        if steady and (known := self._same_value(name, own)):
            return known
        found = self._at_same_place(name) if corrected or own else None
        # Where the model was right before, a place may confirm it but not overrule it.
        if found and (corrected or (own and squeeze(own.value) == squeeze(found.value))):
            return found
        return own

    def _currency(self, own: Cell | None) -> Cell | None:
        """It settles a bare `$` or the lack of any mark, but never overrules the page."""
        known = self.lesson.approved.fields.get("currency")
        if not known or (own and own.text and not currencies.is_shared(own.text)):
            return own
        shown = [{codes for _, codes in currencies.printed(s.text)} for s in self._sheets]
        return self.sheet.cell(known.value) if shown[0] == shown[1] else own

    def _is_same_mistake(self, name: str, own: Cell) -> bool:
        before = self.lesson.read.fields.get(name)
        if not before or before.value == own.value:
            return before is not None
        # Another account, or a tax where there was none, is news and not a mistake.
        if HEADER_FIELDS[name] in (Kind.IBAN, Kind.AMOUNT):
            return False
        place, span = self._carried(before, name), self.sheet.under(own)
        return bool(place and span and place.holds(self.sheet, span))

    def _same_value(self, name: str, own: Cell | None) -> Cell | None:
        known, before = self.lesson.approved.fields[name], self.lesson.read.fields.get(name)
        if span := self.lesson.printed_again(name, self.bill, self.sheet):
            return self.sheet.cell(known.value, span)
        misread_alike = own and before and squeeze(own.value) == squeeze(before.value)
        # A logo that cannot be read: its seller has been recognised by other signs.
        typed = name == "seller_name" and not any(
            self.lesson.sheet.printings(known.value, Kind.TEXT)
        )
        if name != "iban" and self.lesson.was_corrected(name) and (misread_alike or typed):
            return self.sheet.cell(known.value)
        return None

    def _at_same_place(self, name: str) -> Cell | None:
        kind, known = HEADER_FIELDS[name], self.lesson.approved.fields[name]
        before = next(iter(self.lesson.sheet.printings(known.value, kind)), None)
        if name.endswith("_address") or name == "seller_name" or not before:
            return None
        place = self._carried(known, name)
        span = place and value_at(self.sheet, place, kind, self.lesson.sheet.printed(before))
        value = span and self._value(self.sheet.printed(span), kind)
        if not (span and value):
            return None
        legibility = min(self.sheet.tokens[index].confidence for index in span)
        cell = self.sheet.cell(value, span)
        if kind is Kind.IBAN and value != known.value:  # Its place cannot vouch for a new account.
            return replace(cell, confidence=_SUGGESTED)
        return cell if legibility >= _LEGIBLE else replace(cell, confidence=round(legibility, 3))

    def _carried(self, cell: Cell, name: str) -> Place | None:
        span = self.lesson.sheet.place_of(cell, HEADER_FIELDS[name])
        return carried(self.lesson.sheet, span, self.sheet) if span else None

    def _value(self, text: str, kind: Kind) -> str | None:
        """None where the text can be read in two ways."""
        match kind:
            case Kind.DATE:
                found = [day.isoformat() for day in dates.readings(text, self._conventions)]
            case Kind.AMOUNT:
                figures = numbers.readings(text, self._conventions)
                found = [written(abs(figure)) for figure in figures if self._may_be(figure)]
            case Kind.IBAN:
                found = [iban for iban in [identifiers.iban(text)] if iban]
            case Kind.TAX_ID:
                found = [identifiers.tax_id(text)]
            case _:
                found = [text]
        return found[0] if len(found) == 1 else None

    def _may_be(self, figure: Decimal) -> bool:
        """A minus on an invoice is for a person to look at."""
        return figure >= 0 or self.bill.type == "credit_note"

    @property
    def _sheets(self) -> tuple[Sheet, Sheet]:
        return self.lesson.sheet, self.sheet

    @cached_property
    def _conventions(self) -> Conventions:
        """The page's own, with the order of day and month that the approved date shows."""
        own = conventions.infer(self.sheet.text)
        known = self.lesson.approved.fields.get("issue_date")
        span = known and self.lesson.sheet.place_of(known, Kind.DATE)
        if not (known and span) or dates.order_votes(self.sheet.text):
            return own
        text = self.lesson.sheet.printed(span)
        orders = [
            day_first
            for day_first in (True, False)
            if known.value in map(str, dates.readings(text, Conventions(day_first=day_first)))
        ]
        return replace(own, day_first=orders[0]) if len(orders) == 1 else own
