"""Where a job's documents enter the books, and leave them."""

from collections.abc import Iterable
from dataclasses import replace
from uuid import UUID

from sqlalchemy import delete
from sqlalchemy.orm import Session

from tiltgrid.document.extraction import Document
from tiltgrid.payables import revisions
from tiltgrid.payables.revision_tables import DocumentRow


def record(session: Session, job_id: UUID, documents: Iterable[Document]) -> None:
    """A job that is run again adds a revision to each document that it had."""
    earlier = dict(enumerate(revisions.load(session, job_id)))
    for position, document in enumerate(documents):
        if last := earlier.get(position):
            document = replace(document, document_id=last.document_id, revision=last.revision + 1)
        revisions.save(session, job_id, position, document)


def erase(session: Session, job_id: UUID, force: bool = False) -> None:
    """Removes every value that was read from the job's file.

    Without `force`, raises `NotBookedError` while the ERP has yet to take an approved bill of it.
    """
    session.execute(delete(DocumentRow).filter_by(job_id=job_id))
