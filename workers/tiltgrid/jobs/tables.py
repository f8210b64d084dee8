"""The tables. A change here needs a migration; a test holds the two together."""

import datetime as dt
from typing import Literal
from uuid import UUID, uuid4

from sqlalchemy import (
    ARRAY,
    BigInteger,
    CheckConstraint,
    ColumnElement,
    Index,
    Text,
    UniqueConstraint,
    literal,
    text,
)
from sqlmodel import Field, SQLModel, col

from tiltgrid.columns import AnyText, now

Status = Literal["queued", "running", "succeeded", "failed", "cancelled"]


class ApiKey(SQLModel, table=True):
    __tablename__ = "api_keys"

    id: UUID = Field(default_factory=uuid4, primary_key=True)
    name: str = Field(sa_type=Text)
    digest: bytes = Field(unique=True)
    scopes: list[str] = Field(sa_type=ARRAY(Text))
    created_at: dt.datetime = now()
    revoked_at: dt.datetime | None


class Job(SQLModel, table=True):
    __tablename__ = "jobs"
    __table_args__ = (
        UniqueConstraint("api_key_id", "idempotency_key"),
        CheckConstraint(
            "status IN ('queued', 'running', 'succeeded', 'failed', 'cancelled')", "known_status"
        ),
        CheckConstraint(
            "(status = 'running') = (lease IS NOT NULL AND lease_until IS NOT NULL)",
            "running_is_leased",
        ),
        CheckConstraint("status <> 'failed' OR error_code IS NOT NULL", "failure_is_named"),
        # The sweeper and the metrics read only these two, however many jobs have finished.
        Index("jobs_queued", "published_at", postgresql_where=text("status = 'queued'")),
        Index("jobs_running", "lease_until", postgresql_where=text("status = 'running'")),
        Index("jobs_by_age", "created_at", "id"),
    )

    id: UUID = Field(primary_key=True)
    status: Status = Field(sa_type=Text)
    source: str = Field(sa_type=AnyText)
    size: int = Field(sa_type=BigInteger)
    api_key_id: UUID = Field(foreign_key="api_keys.id")
    idempotency_key: str | None = Field(sa_type=AnyText)
    request_digest: bytes

    attempts: int = 0
    lease: UUID | None
    lease_until: dt.datetime | None
    # A queued job either has a message out, or gets one at `retry_at`.
    published_at: dt.datetime | None
    retry_at: dt.datetime | None
    # Why the job failed, or, until it ends, why its last run did not finish.
    error_code: str | None = Field(sa_type=Text)
    error_message: str | None = Field(sa_type=AnyText)

    created_at: dt.datetime = now()
    started_at: dt.datetime | None
    finished_at: dt.datetime | None

    @classmethod
    def has_status(cls, status: Status) -> ColumnElement[bool]:
        # Written into the statement: with a parameter, a prepared plan can use no partial index.
        return col(cls.status) == literal(status, literal_execute=True)
