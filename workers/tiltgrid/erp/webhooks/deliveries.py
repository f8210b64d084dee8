"""Claiming and settling deliveries. Any number of processes may do so at once."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import timedelta
from uuid import UUID

from sqlalchemy import delete, exists, func, select, text, update
from sqlalchemy.orm import Session
from sqlmodel import col

from tiltgrid.erp import feed
from tiltgrid.payables.outbox_tables import Delivery, Endpoint, EventRow

AT_ONCE = 8
FIRST_PAUSE, LONGEST_PAUSE = timedelta(seconds=5), timedelta(hours=1)
# A claim only puts the delivery off, so one whose sender has died comes due again.
_CLAIM = text("""
    WITH due AS (
        SELECT event_id FROM deliveries own
        WHERE webhook_id = :endpoint AND due_at <= now() AND NOT EXISTS (
            SELECT FROM deliveries
            WHERE webhook_id = :endpoint AND document_id = own.document_id
                AND position < own.position)
        ORDER BY due_at, position LIMIT :most FOR UPDATE SKIP LOCKED)
    UPDATE deliveries SET attempts = attempts + 1, due_at = now() + interval '30 seconds'
    FROM due WHERE deliveries.event_id = due.event_id AND webhook_id = :endpoint
    RETURNING deliveries.event_id, attempts
""")


@dataclass(frozen=True, eq=False)
class Claim:
    event_id: UUID
    attempt: int
    event: feed.Event


def endpoints_due(session: Session) -> list[Endpoint]:
    due = exists().where(
        col(Delivery.webhook_id) == Endpoint.id, col(Delivery.due_at) <= func.now()
    )
    return list(session.scalars(select(Endpoint).where(due)))


def claim(session: Session, webhook_id: UUID) -> list[Claim]:
    """Never two of one document, nor one whose document has an earlier event waiting."""
    claimed = session.execute(_CLAIM, {"endpoint": webhook_id, "most": AT_ONCE})
    attempts = {str(event_id): attempt for event_id, attempt in claimed}
    rows = select(EventRow).where(col(EventRow.id).in_(map(UUID, attempts)))
    events = feed.published(session, session.scalars(rows.order_by("position")).all())
    return [Claim(UUID(one["event_id"]), attempts[one["event_id"]], one) for one in events]


def settle(session: Session, webhook_id: UUID, errors: Mapping[Claim, str | None]) -> None:
    """An event that was not accepted is tried again for as long as its endpoint exists."""
    accepted = sorted(one.event_id for one, error in errors.items() if error is None)
    for event_id in accepted:
        first = update(EventRow).filter_by(id=event_id, delivered_at=None)
        session.execute(first.values(delivered_at=func.now()))
    for one, error in errors.items():
        own = {"event_id": one.event_id, "webhook_id": webhook_id, "attempts": one.attempt}
        if error is None:
            session.execute(delete(Delivery).filter_by(**own))
        else:
            later = func.now() + pause(one.attempt)
            session.execute(update(Delivery).filter_by(**own).values(error=error, due_at=later))


def pause(attempt: int) -> timedelta:
    return min(FIRST_PAUSE * (1 << min(attempt - 1, 16)), LONGEST_PAUSE)
