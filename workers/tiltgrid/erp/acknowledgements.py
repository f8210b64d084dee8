"""The ERP's answer to an event: its own id for the bill, or a refusal."""

from uuid import UUID

from sqlalchemy import func, select
from sqlalchemy.orm import Session
from sqlmodel import col

from tiltgrid.document.errors import ConflictError, NotFoundError
from tiltgrid.payables import bills, review
from tiltgrid.payables.outbox_tables import EventRow


class UnknownEventError(NotFoundError):
    code = "unknown_event"


class AnsweredError(ConflictError):
    code = "already_acknowledged"


def acknowledge(
    session: Session,
    event_id: UUID,
    actor: str,
    erp_id: str | None = None,
    refusal: str | None = None,
) -> EventRow:
    """The same answer may come again. A refusal of the newest event returns the bill to review."""
    document_id = session.scalar(select(col(EventRow.document_id)).filter_by(id=event_id))
    if document_id is None:
        raise UnknownEventError(f"There is no event {event_id}")
    bill = bills.find(session, document_id, lock=True)
    events = of_document(session, document_id)
    (event,) = (one for one in events if one.id == event_id)
    if event.acknowledged_at:
        if (event.erp_id, bool(event.refusal)) != (erp_id, bool(refusal)):
            raise AnsweredError("This event already has another answer")
        return event
    event.sqlmodel_update({"acknowledged_at": func.now(), "erp_id": erp_id, "refusal": refusal})
    taken = [one for one in events if not one.refusal]
    if erp_id:
        bill.erp_id = next(one.erp_id for one in reversed(taken) if one.erp_id)
    if refusal and event is events[-1]:
        bill.in_erp = taken[-1].type != "withdrawn" if taken else events[0].type != "approved"
        review.take_back(session, bill, actor, refusal)
    session.flush()
    return event


def of_document(session: Session, document_id: UUID) -> list[EventRow]:
    own = select(EventRow).filter_by(document_id=document_id).order_by("revision")
    return list(session.scalars(own))
