"""An approved bill beside what was first read of it, and whether another is from its seller."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from tiltgrid.document.extraction import Document
from tiltgrid.document.fields import HEADER_FIELDS
from tiltgrid.extraction.matching import squeeze
from tiltgrid.extraction.memory.sheet import Sheet, Span

# How much each says about who the seller is.
_SELLER = {"seller_tax_id": 2, "iban": 1, "seller_address": 1, "seller_name": 1}
_ROLES = {"seller": "buyer", "buyer": "seller"}
_LEAST_CUE = 5
_LINES_AT_ENDS = 25
_SOME_WORDS = 0.15
_MOST_WORDS = 0.5


@dataclass(frozen=True)
class Lesson:
    """`read` is the model's reading, with its pages."""

    read: Document
    approved: Document

    @cached_property
    def sheet(self) -> Sheet:
        return Sheet(self.read.read_pages)

    def was_corrected(self, name: str) -> bool:
        before, after = (bill.fields.get(name) for bill in (self.read, self.approved))
        return (before and squeeze(before.value)) != (after and squeeze(after.value))

    def cues(self) -> set[str]:
        """Texts by which a later bill can find this one: some of them are among its `cues_on`."""
        found = _seller_values(self.read) | _seller_values(self.approved)
        for name in self.approved.fields.keys() & _SELLER:
            span = self.sheet.place_of(self.approved.fields[name], HEADER_FIELDS[name]) or ()
            for line in {self.sheet.tokens[index].line for index in span}:
                own = (p for p in self.sheet.phrases(line) if not set(p).isdisjoint(span))
                found |= {squeeze(self.sheet.printed(phrase)) for phrase in own}
        return {cue for cue in found if len(cue) >= _LEAST_CUE}

    def shared_words(self, sheet: Sheet) -> float:
        own, other = self.sheet.words.keys(), sheet.words.keys()
        return len(own & other) / max(len(own), len(other), 1)

    def printed_again(self, name: str, bill: Document, sheet: Sheet) -> Span | None:
        """Where the new bill prints the approved value, unless as that of the other party."""
        cell = self.approved.fields.get(name)
        if not cell:
            return None
        printings = list(sheet.printings(cell.value, HEADER_FIELDS[name]))
        role, _, part = name.partition("_")
        opposite = f"{_ROLES.get(role)}_{part}"
        mistaken = self.was_corrected(opposite) and opposite in self.read.fields
        if opposite in bill.fields and not mistaken:
            taken = set(sheet.under(bill.fields[opposite]))
            if any(taken.intersection(span) for span in printings):
                return None
        return next(iter(printings), None)

    def is_of_same_seller(self, bill: Document, sheet: Sheet) -> bool:
        """A name alone may be a carrier's or a brand's, and a layout alone that of a program."""
        shared = self.shared_words(sheet)
        if shared < _SOME_WORDS or self._names_another(bill):
            return False
        signs = sum(_SELLER[name] for name in _SELLER if self.printed_again(name, bill, sheet))
        signs += bool(_seller_values(self.read, ["seller_name"]) & _seller_values(bill))
        return signs >= (1 if shared >= _MOST_WORDS else 2)

    def _names_another(self, bill: Document) -> bool:
        """Two firms of a group, or of a franchise, print like bills under their own tax numbers."""
        known = _seller_values(self.approved, ["seller_tax_id"])
        own = _seller_values(bill, ["seller_tax_id"])
        return bool(known and own and not self.was_corrected("seller_tax_id") and own != known)


def cues_on(bill: Document, sheet: Sheet) -> set[str]:
    lines = list(sheet.lines)
    ends = {*lines[:_LINES_AT_ENDS], *lines[-_LINES_AT_ENDS:]}
    phrases = {squeeze(sheet.printed(phrase)) for line in ends for phrase in sheet.phrases(line)}
    return {cue for cue in phrases | _seller_values(bill) if len(cue) >= _LEAST_CUE}


def _seller_values(bill: Document, names: Iterable[str] = _SELLER) -> set[str]:
    return {squeeze(bill.fields[name].value) for name in names if name in bill.fields}
