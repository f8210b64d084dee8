"""Stored revisions as payables."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from datetime import datetime
from uuid import UUID

from sqlalchemy import select
from sqlalchemy.orm import Session
from sqlmodel import col

from tiltgrid.erp.payable import Payable
from tiltgrid.jobs.database import Database
from tiltgrid.jobs.tables import Job
from tiltgrid.payables import bills, listing, revisions
from tiltgrid.payables.errors import WrongStateError
from tiltgrid.payables.revision import Revision

_BATCH = 500


def payables(session: Session, stored: Sequence[Revision]) -> list[Payable]:
    """One for each revision, whatever its state."""
    jobs = select(col(Job.id), col(Job.source)).where(col(Job.id).in_({r.job_id for r in stored}))
    sources = {row.id: row.source for row in session.execute(jobs)}
    return [_payable(revision, sources.get(revision.job_id, "")) for revision in stored]


def one(session: Session, document_id: UUID) -> Payable:
    bill = bills.find(session, document_id)
    if bill.state != "approved":
        raise WrongStateError("Only an approved bill is exported")
    return payables(session, [bills.newest(session, bill)])[0]


def every(database: Database, since: datetime | None, until: datetime | None) -> Iterator[Payable]:
    """The bills last approved in that time. No transaction stays open for a slow reader."""
    after = 0
    while True:
        with database.transaction() as session:
            batch = listing.page(session, "approved", after, _BATCH, since=since, until=until)
            found = payables(session, revisions.at(session, [(b.id, b.revision) for b in batch]))
        yield from found
        if len(batch) < _BATCH:
            return
        after = batch[-1].arrival


def _payable(revision: Revision, source: str) -> Payable:
    booking = asdict(revision.booking)
    del booking["vendor_chosen"]
    return Payable(document=revision.document, job_id=revision.job_id, source=source, **booking)
