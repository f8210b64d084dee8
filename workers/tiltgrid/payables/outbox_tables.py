"""The tables of the outbox. An event names a revision, and holds no value of its own."""

import datetime as dt
from typing import Literal
from uuid import UUID, uuid4

from sqlalchemy import BigInteger, Index, Text, UniqueConstraint, text
from sqlmodel import Field, SQLModel

from tiltgrid.columns import AnyText, now, serial
from tiltgrid.payables.revision_tables import part_of_revision

EventType = Literal["approved", "revised", "withdrawn"]


class EventRow(SQLModel, table=True):
    __tablename__ = "events"
    __table_args__ = (
        *part_of_revision(),
        UniqueConstraint("document_id", "revision"),
        Index("events_unplaced", "written", postgresql_where=text("position IS NULL")),
        Index("events_feed", "position", postgresql_where=text("position IS NOT NULL")),
        Index(
            "events_pending",
            "position",
            postgresql_where=text("position IS NOT NULL AND acknowledged_at IS NULL"),
        ),
    )

    id: UUID = Field(default_factory=uuid4, primary_key=True)
    type: EventType = Field(sa_type=Text)
    document_id: UUID
    revision: int
    written: int = serial()
    # The place in the feed, given only after the event's transaction has committed.
    position: int | None = Field(default=None, sa_type=BigInteger)
    delivered_at: dt.datetime | None = None
    acknowledged_at: dt.datetime | None = None
    erp_id: str | None = Field(default=None, sa_type=AnyText)
    refusal: str | None = Field(default=None, sa_type=AnyText)


class Endpoint(SQLModel, table=True):
    __tablename__ = "webhooks"

    id: UUID = Field(default_factory=uuid4, primary_key=True)
    url: str = Field(sa_type=Text)
    secret: str = Field(sa_type=Text, repr=False)
    created_at: dt.datetime = now()


class Delivery(SQLModel, table=True):
    """An event that an endpoint has yet to accept."""

    __tablename__ = "deliveries"
    __table_args__ = (
        Index("deliveries_due", "webhook_id", "due_at", "position"),
        Index("deliveries_in_order", "webhook_id", "document_id", "position"),
    )

    event_id: UUID = Field(primary_key=True, foreign_key="events.id", ondelete="CASCADE")
    webhook_id: UUID = Field(primary_key=True, foreign_key="webhooks.id", ondelete="CASCADE")
    document_id: UUID
    position: int = Field(sa_type=BigInteger)
    attempts: int
    due_at: dt.datetime = now()
    error: str | None = Field(sa_type=Text)
