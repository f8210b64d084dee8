"""The tables that hold a bill's present standing."""

import datetime as dt
from uuid import UUID

from sqlalchemy import CheckConstraint, Index, Text
from sqlmodel import Field, SQLModel

from tiltgrid.columns import AnyText, now, serial
from tiltgrid.payables.revision import State


class Bill(SQLModel, table=True):
    """Points to the newest revision. Whoever adds a revision locks this row first."""

    __tablename__ = "bills"
    __table_args__ = (
        CheckConstraint("state IN ('review', 'approved', 'rejected')", "known_state"),
        Index("bills_by_state", "state", "arrival"),
        Index("bills_by_change", "changed_at"),
    )

    id: UUID = Field(primary_key=True)
    job_id: UUID = Field(foreign_key="jobs.id", ondelete="CASCADE", index=True)
    arrival: int = serial()
    received_at: dt.datetime = now()
    changed_at: dt.datetime = now()
    revision: int
    state: State = Field(sa_type=Text)
    # The ERP has the bill or is about to get it. A refused revision leaves the one before there.
    in_erp: bool = False
    erp_id: str | None = Field(default=None, sa_type=AnyText)
    # A digest of what was read, which corrections leave as it is.
    content: bytes | None = None


class WordsRow(SQLModel, table=True):
    __tablename__ = "words"

    document_id: UUID = Field(primary_key=True, foreign_key="bills.id", ondelete="CASCADE")
    packed: bytes


class Fingerprint(SQLModel, table=True):
    """A digest by which later bills find this one. It outlasts the bill's erasure."""

    __tablename__ = "fingerprints"

    digest: bytes = Field(primary_key=True)
    document_id: UUID = Field(primary_key=True, index=True)
    approved: bool
