"""The tables by which a bill learns from an earlier one."""

import datetime as dt
from typing import Any
from uuid import UUID

from sqlalchemy import JSON, Index
from sqlmodel import Field, SQLModel

from tiltgrid.columns import now


class LessonRow(SQLModel, table=True):
    """One cue by which a seller's later bills find a bill that a person approved."""

    __tablename__ = "lessons"
    __table_args__ = (Index("lessons_by_cue", "digest", "taught_at"),)

    document_id: UUID = Field(primary_key=True, foreign_key="bills.id", ondelete="CASCADE")
    digest: bytes = Field(primary_key=True)
    taught_at: dt.datetime = now()


class UnaidedReading(SQLModel, table=True):
    """What the model read before memory changed it. Without it, a bill that memory got right
    would teach that nothing needs correcting."""

    __tablename__ = "unaided_readings"

    document_id: UUID = Field(primary_key=True, foreign_key="bills.id", ondelete="CASCADE")
    header: dict[str, Any] = Field(sa_type=JSON)
    line_items: list[dict[str, Any]] = Field(sa_type=JSON)
