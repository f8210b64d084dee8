"""Bills of one state in the order of their arrival. Those in review are the clerks' queue."""

from datetime import datetime
from uuid import UUID

from sqlalchemy import func, select
from sqlalchemy.orm import Session
from sqlmodel import col

from tiltgrid.payables import bills
from tiltgrid.payables.bill_tables import Bill
from tiltgrid.payables.revision import State


def page(
    session: Session,
    state: State,
    after: int,
    limit: int,
    *,
    since: datetime | None = None,
    until: datetime | None = None,
) -> list[Bill]:
    """`after` is the `arrival` of the last bill seen. The times bound the last change."""
    later = select(Bill).filter_by(state=state).where(col(Bill.arrival) > after)
    if since:
        later = later.where(col(Bill.changed_at) >= since)
    if until:
        later = later.where(col(Bill.changed_at) < until)
    return list(session.scalars(later.order_by(col(Bill.arrival)).limit(limit)))


def page_from_newest(session: Session, state: State, after: int, limit: int) -> list[Bill]:
    earlier = select(Bill).filter_by(state=state)
    if after:
        earlier = earlier.where(col(Bill.arrival) < after)
    return list(session.scalars(earlier.order_by(col(Bill.arrival).desc()).limit(limit)))


def count(session: Session, state: State) -> int:
    return session.execute(select(func.count()).where(col(Bill.state) == state)).scalar_one()


def next_in_review(session: Session, document_id: UUID) -> UUID | None:
    """The bill after this one, whatever became of it; from the end, the first again."""
    arrival = bills.find(session, document_id).arrival
    following = page(session, "review", arrival, 1) or page(session, "review", 0, 1)
    return next((bill.id for bill in following if bill.id != document_id), None)
