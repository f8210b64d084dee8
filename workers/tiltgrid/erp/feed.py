"""The outbox in one order.

A number drawn inside a writer's transaction could commit after a higher one, and a reader would
skip it. So readers number the events, in turns, and only those that have committed. No writer
waits for that, and no open transaction holds it up.
"""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import exists, func, select, text
from sqlalchemy.orm import Session
from sqlmodel import col

from tiltgrid.document.errors import InvalidError
from tiltgrid.erp import approved
from tiltgrid.jobs.database import Database
from tiltgrid.payables import revisions
from tiltgrid.payables.outbox_tables import EventRow

Event = dict[str, Any]

_LOCK = 0x7467_0004
_BATCH = 5000
_PLACE = text("""
    WITH next AS (
        SELECT id, nextval('feed_positions') AS position
        FROM (SELECT id FROM events WHERE position IS NULL ORDER BY written LIMIT :batch) waiting
    ), placed AS (
        UPDATE events SET position = next.position FROM next WHERE events.id = next.id
        RETURNING events.id, document_id, events.position
    )
    INSERT INTO deliveries (event_id, webhook_id, document_id, position, attempts)
    SELECT placed.id, endpoints.id, document_id, position, 0
    FROM placed, (SELECT id FROM webhooks FOR KEY SHARE) endpoints
""")
_HIGHEST = text("SELECT CASE WHEN is_called THEN last_value ELSE 0 END FROM feed_positions")


class UnknownCursorError(InvalidError):
    code = "unknown_cursor"


def place(session: Session) -> bool:
    """Gives waiting events their position and their deliveries. False if there were none."""
    if not session.scalar(select(exists().where(col(EventRow.position).is_(None)))):
        return False
    session.execute(select(func.pg_advisory_xact_lock(_LOCK)))
    session.execute(_PLACE, {"batch": _BATCH})
    return True


def read(
    database: Database, after: int, limit: int, pending: bool = False
) -> tuple[list[Event], int]:
    """The events after a position, and the position to go on from."""
    with database.transaction() as session:
        place(session)
    position = col(EventRow.position)
    query = select(EventRow).where(position > after).order_by(position).limit(limit)
    if pending:
        query = query.where(col(EventRow.acknowledged_at).is_(None))
    with database.transaction() as session:
        if rows := session.scalars(query).all():
            return published(session, rows), rows[-1].position or 0
        check_cursor(session, after)
        return [], after


def check_cursor(session: Session, after: int) -> None:
    """One from another database, or from before a restore, would silently skip bills."""
    if after > session.execute(_HIGHEST).scalar_one():
        raise UnknownCursorError("This feed never gave that cursor. Start again without one.")


def outrun_cursors(session: Session) -> None:
    """After a restore, new events must lie beyond the cursors that were given since the backup.

    Those are not known. But no feed gains a position each microsecond, so the clock is ahead.
    """
    clock = "(extract(epoch FROM now()) * 1000000)::bigint"
    position = f"greatest(nextval('feed_positions'), {clock})"
    session.execute(text(f"SELECT setval('feed_positions', {position})"))


def published(session: Session, rows: Sequence[EventRow]) -> list[Event]:
    stored = revisions.at(session, [(row.document_id, row.revision) for row in rows])
    found = {
        (one.document.document_id, one.document.revision): one
        for one in approved.payables(session, stored)
    }
    return [
        {
            "event_id": str(row.id),
            "type": row.type,
            "document_id": str(row.document_id),
            "revision": row.revision,
            "document": payable.published(),
        }
        for row in rows
        if (payable := found.get((row.document_id, row.revision)))
    ]
