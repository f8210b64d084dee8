"""Where a job's documents enter the books, and leave them."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import count
from uuid import UUID

from sqlalchemy import delete
from sqlalchemy.orm import Session

from tiltgrid.document.extraction import Document
from tiltgrid.payables import bills, duplicates, holds, lessons, outbox, rereading, words
from tiltgrid.payables.bill_tables import Bill
from tiltgrid.payables.errors import NotBookedError
from tiltgrid.payables.revision import Change
from tiltgrid.payables.revision_tables import DocumentRow


def record(session: Session, job_id: UUID, documents: Iterable[Document]) -> None:
    """A job that is run again adds a revision to each bill that nobody has relied on yet."""
    earlier = [rereading.earlier(session, bill) for bill in bills.lock_all(session, job_id)]
    unaided = {document.document_id: document for document in documents}
    changes = rereading.changes([lessons.applied(session, d) for d in unaided.values()], earlier)
    holds.lock(session, (document for document, _ in changes.read))
    for missing in changes.not_found:
        _mark_not_found(session, missing)
    positions = count(len(earlier))
    for document, one in changes.read:
        if one:
            bill = one.bill
            _enter(session, bill, one.last.position, document, Change("reprocessed"))
        else:
            bill = Bill(id=document.document_id, job_id=job_id, revision=0, state="review")
            _enter(session, bill, next(positions), document, Change("extracted"))
        lessons.keep_unaided(session, bill, unaided[document.document_id], document)


def erase(session: Session, job_id: UUID, force: bool = False) -> None:
    """Removes every value that was read from the job's file. The fingerprints stay.

    Without `force`, raises `NotBookedError` while the ERP has yet to take an approved bill of it.
    """
    bills.lock_all(session, job_id)
    if not force and outbox.is_waiting(session, job_id):
        raise NotBookedError("The ERP has neither acknowledged nor received a bill of this job")
    session.execute(delete(DocumentRow).filter_by(job_id=job_id))
    session.execute(delete(Bill).filter_by(job_id=job_id))


def is_in_review(session: Session, job_id: UUID) -> bool:
    """Whether a bill of the job waits for a clerk, so that its age alone must not erase it."""
    return any(bill.state == "review" for bill in bills.lock_all(session, job_id))


def _enter(session: Session, bill: Bill, position: int, document: Document, change: Change) -> None:
    bill.content = duplicates.content_of(document)
    verdict = holds.judge(session, replace(document, document_id=bill.id), bill.content)
    bills.add_revision(session, bill, position, verdict, change)
    if document.read_pages:
        words.save(session, bill.id, document.read_pages)


def _mark_not_found(session: Session, one: rereading.Earlier) -> None:
    """The bill stays in review, so that a worse reading cannot lose it."""
    if rereading.NOT_FOUND not in one.last.document.reasons:
        verdict = holds.Verdict(one.last.document, one.last.booking).held(rereading.NOT_FOUND)
        bills.add_revision(session, one.bill, one.last.position, verdict, Change("reprocessed"))
