"""A bill's present standing, and the one way in which it changes."""

from dataclasses import replace
from uuid import UUID

from sqlalchemy import func, select
from sqlalchemy.orm import Session
from sqlmodel import col

from tiltgrid.payables import fingerprints, holds, outbox, revisions
from tiltgrid.payables.bill_tables import Bill
from tiltgrid.payables.errors import UnknownDocumentError
from tiltgrid.payables.holds import Verdict
from tiltgrid.payables.revision import Change, Revision, state_of


def find(session: Session, document_id: UUID, *, lock: bool = False) -> Bill:
    if bill := session.get(Bill, document_id, with_for_update=lock or None, populate_existing=lock):
        return bill
    raise _unknown(document_id)


def lock_all(session: Session, job_id: UUID) -> list[Bill]:
    own = select(Bill).filter_by(job_id=job_id).order_by(col(Bill.arrival))
    return list(session.scalars(own.with_for_update().execution_options(populate_existing=True)))


def newest(session: Session, bill: Bill) -> Revision:
    if found := revisions.at(session, [(bill.id, bill.revision)]):
        return found[0]
    raise _unknown(bill.id)


def add_revision(
    session: Session, bill: Bill, position: int, verdict: Verdict, change: Change
) -> None:
    """`bill` is locked, or new and at revision 0."""
    bill.sqlmodel_update({"revision": bill.revision + 1, "changed_at": func.now()})
    document = replace(verdict.document, document_id=bill.id, revision=bill.revision)
    bill.state = state_of(document, change)
    revisions.save(session, bill.job_id, position, document, verdict.booking, change)
    outbox.announce(session, bill, change)
    session.add(bill)
    # While the ERP keeps an earlier revision, later bills must still find that one too.
    if bill.revision > 1 and not (bill.in_erp and bill.state == "review"):
        fingerprints.remove(session, bill.id)
    if bill.state != "rejected":
        fingerprints.add(session, bill.id, holds.marks(document, bill.content), bill.in_erp)
    session.flush()


def _unknown(document_id: UUID) -> UnknownDocumentError:
    return UnknownDocumentError(f"There is no document {document_id}")
