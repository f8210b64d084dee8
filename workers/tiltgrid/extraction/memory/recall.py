"""A bill, read again in the light of earlier ones."""

from collections.abc import Iterable
from dataclasses import replace

from tiltgrid.document.extraction import Cells, Document
from tiltgrid.document.fields import HEADER_FIELDS, Kind
from tiltgrid.extraction.checks import failed_sums, rechecked
from tiltgrid.extraction.memory import rows
from tiltgrid.extraction.memory.fields import Recall
from tiltgrid.extraction.memory.lesson import Lesson
from tiltgrid.extraction.memory.sheet import Sheet

_AMOUNTS = [name for name, kind in HEADER_FIELDS.items() if kind is Kind.AMOUNT]


def can_learn(bill: Document) -> bool:
    stated = any(cell.origin == "xml" for cell in bill.fields.values())
    return bool(bill.read_pages) and bill.type != "other" and not stated


def recalled(bill: Document, sheet: Sheet, lessons: Iterable[Lesson]) -> Document:
    """`lessons` come newest first, so that a person's latest word counts."""
    lesson = next((one for one in lessons if one.is_of_same_seller(bill, sheet)), None)
    if lesson is None:
        return bill
    recall = Recall(lesson, bill, sheet)
    cells = {name: cell for name in HEADER_FIELDS if (cell := recall.cell(name))}
    taught = replace(bill, fields=cells, line_items=rows.line_items(lesson, bill, sheet))
    if failed_sums(taught):  # Memory may point to an amount, but only the sums can vouch for it.
        taught = replace(taught, fields=_with_amounts_of(bill.fields, cells))
    changed = [name for name in HEADER_FIELDS if taught.fields.get(name) != bill.fields.get(name)]
    return rechecked(bill, taught, {f"{name}_unsure" for name in changed})


def _with_amounts_of(own: Cells, taught: Cells) -> Cells:
    sources = {name: own if name in _AMOUNTS else taught for name in HEADER_FIELDS}
    return {name: cells[name] for name, cells in sources.items() if name in cells}
