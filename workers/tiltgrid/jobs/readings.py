"""Documents that were read by a schema. They are no bills, so they stay out of the books."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any
from uuid import UUID

from sqlalchemy import select
from sqlalchemy.orm import Session

from tiltgrid.document import result
from tiltgrid.document.extraction import Document
from tiltgrid.jobs.tables import Reading


def record(session: Session, job_id: UUID, documents: Iterable[Document]) -> None:
    """A job that is run again adds a revision to each."""
    earlier = _newest(session, job_id)
    for position, document in enumerate(documents):
        if last := earlier.get(position):
            document = replace(document, document_id=last.id, revision=last.revision + 1)
        row = Reading(
            id=document.document_id,
            revision=document.revision,
            job_id=job_id,
            position=position,
            document=result.published(document),
        )
        session.add(row)


def load(session: Session, job_id: UUID) -> list[dict[str, Any]]:
    """The newest revision of each, as it is published."""
    return [row.document for row in _newest(session, job_id).values()]


def _newest(session: Session, job_id: UUID) -> dict[int, Reading]:
    rows = select(Reading).filter_by(job_id=job_id).order_by("position", "revision")
    return {row.position: row for row in session.scalars(rows)}
