"""The bills in a run of pages: mostly one, but a stack may have been scanned into one file."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from tiltgrid.document.extraction import Document
from tiltgrid.extraction.decoding.bill import decode
from tiltgrid.extraction.decoding.evidence import ScoredPage

_READ = 0.5  # the confidence from which a value can tell two bills apart
_MARKS = ("invoice_number", "issue_date", "total")


@dataclass
class _Bill:
    pages: list[ScoredPage]
    first_reading: Document
    marks: dict[str, str]
    # Copies and payment slips belong to their bill, but would double its rows if read with it.
    enclosed: list[int] = field(default_factory=list)

    def document(self) -> Document:
        grew = len(self.pages) > len(self.first_reading.pages)
        document = decode(self.pages) if grew else self.first_reading
        return replace(document, pages=tuple(sorted([*document.pages, *self.enclosed])))


def bills(pages: Sequence[ScoredPage]) -> list[Document]:
    found: list[_Bill] = []
    for run in _runs(pages):
        document = decode(run)
        cells = {name: document.fields.get(name) for name in _MARKS}
        marks = {name: c.value for name, c in cells.items() if c and c.confidence >= _READ}
        bill = _Bill(run, document, marks)
        if found and _is_enclosure(bill, found[-1]):
            found[-1].enclosed += document.pages
        elif found and not _is_another(bill, found[-1]):
            found[-1].pages += run
            found[-1].marks |= marks
        else:
            found.append(bill)
    return [bill.document() for bill in found]


def _runs(pages: Sequence[ScoredPage]) -> list[list[ScoredPage]]:
    """The pages, cut before each that the network takes for a first page."""
    runs: list[list[ScoredPage]] = []
    for page in pages:
        if not runs or page.scores.page_scores[-1] > 0:
            runs.append([])
        runs[-1].append(page)
    return runs


def _same(a: _Bill, b: _Bill, name: str) -> bool | None:
    return a.marks[name] == b.marks[name] if name in a.marks and name in b.marks else None


def _is_enclosure(bill: _Bill, last: _Bill) -> bool:
    """A copy of the last bill, or the slip that shows it was paid."""
    if not _same(bill, last, "total"):
        return False
    is_slip = (last.first_reading.type, bill.first_reading.type) == ("invoice", "receipt")
    return bool(
        _same(bill, last, "invoice_number") or (is_slip and _same(bill, last, "issue_date"))
    )


def _is_another(bill: _Bill, last: _Bill) -> bool:
    same_number = _same(bill, last, "invoice_number")
    if same_number is None:
        return "total" in bill.marks and "total" in last.marks
    return not same_number
