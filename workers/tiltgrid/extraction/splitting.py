"""The bills in a run of pages: mostly one, but a stack may have been scanned into one file."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from tiltgrid.document.extraction import Document, Reason
from tiltgrid.extraction.decoding.bill import decode
from tiltgrid.extraction.decoding.evidence import ScoredPage

_READ = 0.9  # the confidence from which a value can tell two bills apart
_MAY_BE = 0.3
_MARKS = ("invoice_number", "issue_date", "total")


@dataclass
class _Bill:
    pages: list[ScoredPage]
    first_reading: Document
    marks: dict[str, str]
    totals_met: dict[int, str]  # by each of its pages that looks like a first page
    # Copies and payment slips belong to their bill, but would double its rows if read with it.
    enclosed: list[int] = field(default_factory=list)

    @staticmethod
    def starting_with(pages: list[ScoredPage]) -> "_Bill":
        document = decode(pages)
        cells = {name: cell for name, cell in document.fields.items() if name in _MARKS}
        marks = {name: cell.value for name, cell in cells.items() if cell.confidence >= _READ}
        total = cells.get("total")
        met = {document.pages[0]: total.value} if total and total.confidence >= _MAY_BE else {}
        return _Bill(pages, document, marks, met)

    def document(self) -> Document:
        grew = len(self.pages) > len(self.first_reading.pages)
        document = decode(self.pages) if grew else self.first_reading
        total = document.fields["total"].value if "total" in document.fields else None
        doubts = tuple(
            Reason("may_be_two_bills", f"Page {page} may begin a bill of its own, for {other}.")
            for page, other in self.totals_met.items()
            if other != total
        )
        pages = tuple(sorted([*document.pages, *self.enclosed]))
        return replace(document, pages=pages, reasons=(*document.reasons, *doubts))


def bills(pages: Sequence[ScoredPage]) -> list[Document]:
    found: list[_Bill] = []
    for run in _runs(pages):
        bill = _Bill.starting_with(run)
        if found and _is_enclosure(bill, found[-1]):
            found[-1].enclosed += bill.first_reading.pages
        elif found and not _is_another(bill, found[-1]):
            found[-1].pages += run
            found[-1].marks |= bill.marks
            found[-1].totals_met |= bill.totals_met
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
        return all(_same(bill, last, name) is not None for name in ("total", "issue_date"))
    return not same_number
