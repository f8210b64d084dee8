"""What the ERP is to be told. An event is written in the transaction of its revision."""

from uuid import UUID

from sqlalchemy import exists, select
from sqlalchemy.orm import Session
from sqlmodel import col

from tiltgrid.payables.bill_tables import Bill
from tiltgrid.payables.outbox_tables import Delivery, EventRow, EventType
from tiltgrid.payables.revision import Change


def announce(session: Session, bill: Bill, change: Change) -> None:
    """Tells the ERP of the bill's newest revision, if that concerns it."""
    kind: EventType
    if bill.state == "approved":
        kind = "revised" if bill.in_erp else "approved"
    elif bill.in_erp and change.kind in ("withdrawn", "rejected"):
        kind = "withdrawn"
    else:
        return
    bill.in_erp = kind != "withdrawn"
    session.add(EventRow(type=kind, document_id=bill.id, revision=bill.revision))


def is_waiting(session: Session, job_id: UUID) -> bool:
    """Whether an event of the job is neither acknowledged nor delivered to every endpoint."""
    undelivered = exists().where(col(Delivery.event_id) == EventRow.id)
    waiting = exists().where(
        col(Bill.job_id) == job_id,
        col(EventRow.document_id) == Bill.id,
        col(EventRow.acknowledged_at).is_(None),
        col(EventRow.delivered_at).is_(None) | undelivered,
    )
    return bool(session.scalar(select(waiting)))
