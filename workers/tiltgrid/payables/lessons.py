"""Bills that a person approved, kept so that their sellers' next bills are read by them."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from uuid import UUID

from sqlalchemy import delete, insert, select, text
from sqlalchemy.orm import Session
from sqlmodel import col

from tiltgrid.columns import table_of
from tiltgrid.document.extraction import Cells, Document
from tiltgrid.extraction.memory.lesson import Lesson, cues_on
from tiltgrid.extraction.memory.recall import can_learn, recalled
from tiltgrid.extraction.memory.sheet import Sheet
from tiltgrid.payables import revisions, words
from tiltgrid.payables.bill_tables import Bill
from tiltgrid.payables.fingerprints import digest
from tiltgrid.payables.lesson_tables import LessonRow, UnaidedReading
from tiltgrid.payables.revision_rows import cells_of

# The newest few for each cue, so that neither a seller's nor a street's many bills cost more.
_LIKELIEST = text(
    "SELECT document_id FROM ("
    " SELECT document_id, max(taught_at) AS taught_at"
    " FROM unnest(CAST(:cues AS bytea[])) cue, LATERAL ("
    "  SELECT * FROM lessons WHERE digest = cue ORDER BY taught_at DESC LIMIT 3) newest"
    " GROUP BY document_id ORDER BY count(*) DESC, 2 DESC LIMIT 4"
    ") likeliest ORDER BY taught_at DESC"
)


def teach(session: Session, document_id: UUID) -> None:
    """For a bill that a person has just approved or revised."""
    forget(session, document_id)
    lesson = _lesson(session, document_id)
    if lesson and (cues := _digests(lesson.cues())):
        rows = [{"document_id": document_id, "digest": cue} for cue in cues]
        session.execute(insert(table_of(LessonRow)), rows)


def forget(session: Session, document_id: UUID) -> None:
    session.execute(delete(LessonRow).filter_by(document_id=document_id))


def applied(session: Session, document: Document) -> Document:
    if not (can_learn(document) and session.scalar(select(col(LessonRow.digest)).limit(1))):
        return document
    sheet = Sheet(document.read_pages)
    return recalled(document, sheet, _found(session, cues_on(document, sheet)))


def keep_unaided(session: Session, bill: Bill, unaided: Document, aided: Document) -> None:
    if bill.revision > 1:
        session.execute(delete(UnaidedReading).filter_by(document_id=bill.id))
    if (unaided.fields, unaided.line_items) != (aided.fields, aided.line_items):
        rows = list(map(_stored, unaided.line_items))
        reading = {"document_id": bill.id, "header": _stored(unaided.fields), "line_items": rows}
        session.execute(insert(table_of(UnaidedReading)), reading)


def _found(session: Session, cues: Iterable[str]) -> Iterator[Lesson]:
    for document_id in session.scalars(_LIKELIEST, {"cues": _digests(cues)}).all():
        if lesson := _lesson(session, document_id):
            yield lesson


def _lesson(session: Session, document_id: UUID) -> Lesson | None:
    if not (pair := revisions.read_and_reviewed(session, document_id)):
        return None
    read, approved = (revision.document for revision in pair)
    if unaided := session.get(UnaidedReading, document_id):
        rows = tuple(map(cells_of, unaided.line_items))
        read = replace(read, fields=cells_of(unaided.header), line_items=rows)
    read = replace(read, read_pages=words.load(session, document_id))
    return Lesson(read, approved) if can_learn(read) else None


def _digests(cues: Iterable[str]) -> list[bytes]:
    return [digest("cue", cue) for cue in cues]


def _stored(cells: Cells) -> dict[str, object]:
    return {"cells": {name: vars(cell) for name, cell in cells.items()}}
