"""The tables. A change here needs a migration; a test holds the two together."""

import datetime as dt
from typing import Any
from uuid import UUID, uuid4

from sqlalchemy import (
    ARRAY,
    JSON,
    BigInteger,
    CheckConstraint,
    ColumnElement,
    Index,
    Text,
    UniqueConstraint,
    literal,
    text,
)
from sqlalchemy.dialects.postgresql import JSONB
from sqlmodel import Field, SQLModel, col

from tiltgrid.columns import AnyText, empty_list, now
from tiltgrid.terms import UNFINISHED, Lane, Status


class ApiKey(SQLModel, table=True):
    __tablename__ = "api_keys"

    id: UUID = Field(default_factory=uuid4, primary_key=True)
    name: str = Field(sa_type=Text)
    digest: bytes = Field(unique=True)
    scopes: list[str] = Field(sa_type=ARRAY(Text))
    created_at: dt.datetime = now()
    revoked_at: dt.datetime | None


class Batch(SQLModel, table=True):
    __tablename__ = "batches"
    __table_args__ = (UniqueConstraint("api_key_id", "idempotency_key"),)

    id: UUID = Field(primary_key=True)
    api_key_id: UUID = Field(foreign_key="api_keys.id")
    idempotency_key: str | None = Field(sa_type=AnyText)
    request_digest: bytes
    created_at: dt.datetime = now()


def _index(name: str, *columns: str, where: str) -> Index:
    return Index(name, *columns, postgresql_where=text(where))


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
        CheckConstraint("lane IN ('interactive', 'bulk')", "known_lane"),
        # The sweeper and the metrics read only these four, however many jobs have finished.
        _index("jobs_queued", "queued_at", where="status = 'queued'"),
        _index("jobs_due", "lane", "queued_at", where="status = 'queued' AND published_at IS NULL"),
        _index(
            "jobs_published",
            "lane",
            "published_at",
            where="status = 'queued' AND published_at IS NOT NULL",
        ),
        _index("jobs_running", "lease_until", where="status = 'running'"),
        _index("jobs_finished", "finished_at", "id", where="finished_at IS NOT NULL"),
        Index("jobs_by_age", "created_at", "id"),
        Index("jobs_by_status", "status", "created_at", "id"),
        _index("jobs_by_batch", "batch_id", "created_at", "id", where="batch_id IS NOT NULL"),
        _index("jobs_by_reference", "reference", "created_at", "id", where="reference IS NOT NULL"),
    )

    id: UUID = Field(primary_key=True)
    status: Status = Field(sa_type=Text)
    lane: Lane = Field(default="interactive", sa_type=Text)
    source: str = Field(sa_type=AnyText)
    size: int | None = Field(sa_type=BigInteger)
    # The object that the original has yet to be copied from.
    origin: dict[str, Any] | None = Field(sa_type=JSON(none_as_null=True))
    reference: str | None = Field(sa_type=AnyText)
    meta: dict[str, Any] = Field(default_factory=dict, sa_type=JSON)
    engine: str = Field("bertgrid", sa_type=Text, sa_column_kwargs={"server_default": "bertgrid"})
    schema_name: str | None = Field(sa_type=Text)
    questions: list[str] = empty_list()
    batch_id: UUID | None = Field(foreign_key="batches.id")
    api_key_id: UUID | None = Field(foreign_key="api_keys.id")  # None for a watched object.
    idempotency_key: str | None = Field(sa_type=AnyText)
    request_digest: bytes | None

    attempts: int = 0
    setbacks: int = 0  # Runs that did not end it, counted as attempts or not.
    strikes: int = 0  # Runs in which Triton did not answer for its pages.
    quarantined: bool = False
    has_result: bool = False
    lease: UUID | None
    lease_until: dt.datetime | None
    # A queued job either has a message out, or gets one from `retry_at` on.
    published_at: dt.datetime | None
    retry_at: dt.datetime | None
    # Why the job failed, or, until it ends, why its last run did not finish.
    error_code: str | None = Field(sa_type=Text)
    error_message: str | None = Field(sa_type=AnyText)

    stage: str | None = Field(sa_type=Text)
    timings: dict[str, float] = Field(default_factory=dict, sa_type=JSON)
    history: list[dict[str, Any]] = Field(default_factory=list, sa_type=JSON)
    created_at: dt.datetime = now()
    queued_at: dt.datetime = now()  # When it was accepted, or last asked for again.
    started_at: dt.datetime | None
    finished_at: dt.datetime | None

    @property
    def ended(self) -> bool:
        return self.status not in UNFINISHED

    @classmethod
    def has_status(cls, status: Status) -> ColumnElement[bool]:
        # Written into the statement: with a parameter, a prepared plan can use no partial index.
        return col(cls.status) == literal(status, literal_execute=True)


class StoredSchema(SQLModel, table=True):
    __tablename__ = "schemas"

    name: str = Field(primary_key=True, sa_type=Text)
    source: bytes
    updated_at: dt.datetime = now()


class Reading(SQLModel, table=True):
    """One revision of a document that was read by a schema."""

    __tablename__ = "readings"
    __table_args__ = (UniqueConstraint("job_id", "position", "revision"),)

    id: UUID = Field(primary_key=True)
    revision: int = Field(primary_key=True)
    job_id: UUID = Field(foreign_key="jobs.id", ondelete="CASCADE")
    position: int
    document: dict[str, Any] = Field(sa_type=JSON)
    created_at: dt.datetime = now()


class Tally(SQLModel, table=True):
    """Amounts to add to the queue's counters."""

    __tablename__ = "tallies"

    id: int | None = Field(default=None, primary_key=True, sa_type=BigInteger)
    amounts: dict[str, float] = Field(sa_type=JSONB)


class LooseOriginal(SQLModel, table=True):
    """An original to remove from the store at `due_at`, unless its job then exists."""

    __tablename__ = "loose_originals"

    id: UUID = Field(primary_key=True)
    job_id: UUID
    due_at: dt.datetime = Field(index=True)


class WatchedObject(SQLModel, table=True):
    """An object that has had its job. It outlives the job, and so holds only a hash."""

    __tablename__ = "watched_objects"

    digest: bytes = Field(primary_key=True)
