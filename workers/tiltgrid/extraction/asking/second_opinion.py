"""TILT's word on the booking fields that BERTgrid leaves in doubt."""

from collections.abc import Callable
from dataclasses import replace

from tiltgrid.document.extraction import Cell, Document
from tiltgrid.document.schema import Schema
from tiltgrid.extraction.asking.answers import by_schema
from tiltgrid.extraction.asking.bills import bill_schema
from tiltgrid.extraction.checks import rechecked
from tiltgrid.extraction.decoding.doubts import SAFE
from tiltgrid.extraction.matching import squeeze
from tiltgrid.models.tilt.tensors import Answerer

_FIRM = 0.9
# The two networks learnt from the same bills, so their agreement removes only a part of the doubt.
_DOUBT_LEFT = 0.25


def with_second_opinion(document: Document, answerer: Callable[[], Answerer]) -> Document:
    """TILT is asked only if its agreement would approve the bill, and it changes no value."""
    questions = bill_schema().fields
    names = [reason.code.removesuffix("_unsure") for reason in document.reasons]
    doubted = {n: document.fields[n] for n in names if n in document.fields and n in questions}
    if not names or len(doubted) < len(names) or not all(map(_can_be_settled, doubted.values())):
        return document
    numbers = {cell.page for cell in doubted.values()}
    pages = [page for page in document.read_pages if page.number in numbers]
    schema = Schema(name="doubts", fields={name: questions[name] for name in doubted})
    read = by_schema(pages, schema, answerer()).fields
    agreed = {n: _agreed(cell) for n, cell in doubted.items() if _agrees(read.get(n), cell)}
    return rechecked(document, replace(document, fields={**document.fields, **agreed}), ())


def _can_be_settled(cell: Cell) -> bool:
    return cell.origin == "bertgrid" and cell.confidence < SAFE <= _agreed(cell).confidence


def _agrees(other: Cell | None, cell: Cell) -> bool:
    return bool(other and other.confidence >= _FIRM and squeeze(other.value) == squeeze(cell.value))


def _agreed(cell: Cell) -> Cell:
    return replace(cell, confidence=round(1 - (1 - cell.confidence) * _DOUBT_LEFT, 3))
