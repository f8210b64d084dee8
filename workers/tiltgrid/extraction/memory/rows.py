"""Which lines and columns around its amount make up a row's description, for one seller."""

from collections.abc import Iterator
from typing import NamedTuple

from tiltgrid.document.extraction import Cells, Document
from tiltgrid.document.fields import Kind
from tiltgrid.extraction.decoding.prose import tidied
from tiltgrid.extraction.matching import squeeze
from tiltgrid.extraction.memory.lesson import Lesson
from tiltgrid.extraction.memory.sheet import Sheet, Span

_REACH = 4
_MARGIN = 0.03
_MOST_ROWS = 12


class _Outline(NamedTuple):
    """Lines are counted from the amount's."""

    first: int
    last: int
    left: float


def line_items(lesson: Lesson, bill: Document, sheet: Sheet) -> tuple[Cells, ...]:
    """Only if a person mended most descriptions, and one outline gives them all."""
    taught = lesson.approved.line_items[:_MOST_ROWS]
    as_read = {_description(row) for row in lesson.read.line_items}
    mended = sum(_description(row) not in as_read for row in taught)
    if 2 * mended < max(len(taught), 1):
        return bill.line_items
    # One row cannot tell a habit from a slip, so it speaks only for a table just like its own.
    if mended == 1 and len(bill.line_items) != len(taught):
        return bill.line_items
    for outline in dict.fromkeys(_outlines(lesson.sheet, taught)):
        again = (_redescribed(lesson.sheet, row, taught, outline) for row in taught)
        if all(
            _description(a) == _description(b) and a is not b
            for a, b in zip(again, taught, strict=True)
        ):
            return tuple(
                _redescribed(sheet, row, bill.line_items, outline) for row in bill.line_items
            )
    return bill.line_items


def _description(row: Cells) -> str:
    return squeeze(row["description"].value) if "description" in row else ""


def _amount_line(sheet: Sheet, row: Cells) -> int | None:
    span = sheet.place_of(row["amount"], Kind.AMOUNT) if "amount" in row else None
    return sheet.tokens[span[0]].line if span else None


def _outlines(sheet: Sheet, rows: tuple[Cells, ...]) -> Iterator[_Outline]:
    for row in rows:
        if (line := _amount_line(sheet, row)) is None or "description" not in row:
            continue
        for span in sheet.printings(row["description"].value, Kind.TEXT):
            first, last = (sheet.tokens[index].line - line for index in (span[0], span[-1]))
            if first >= -_REACH and last <= _REACH:
                yield _Outline(first, last, sheet.edges(span)[0])


def _redescribed(sheet: Sheet, row: Cells, rows: tuple[Cells, ...], outline: _Outline) -> Cells:
    if (line := _amount_line(sheet, row)) is None:
        return row
    figures = {i for name, cell in row.items() if name != "description" for i in sheet.under(cell)}
    span: list[int] = []
    for own in range(line + outline.first, line + outline.last + 1):
        if own != line and any(_amount_line(sheet, other) == own for other in rows):
            return row
        span += _column(sheet, own, outline.left, figures)
    value = tidied(sheet.printed(span))
    has_words = any(map(str.isalpha, value))  # Or the outline has met the row's number or code.
    return {**row, "description": sheet.cell(value, span)} if has_words else row


def _column(sheet: Sheet, line: int, left: float, figures: set[int]) -> Span:
    """From the column's left edge to the end of that phrase."""
    for phrase in sheet.phrases(line):
        inside = [i for i in phrase if sheet.edges([i])[0] > left - _MARGIN and i not in figures]
        if inside and sheet.edges(inside)[0] < left + _MARGIN:
            return inside
    return []
