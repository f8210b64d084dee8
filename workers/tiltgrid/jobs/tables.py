"""The tables. A change here needs a migration; a test holds the two together."""

import datetime as dt
from decimal import Decimal
from typing import Any, Literal
from uuid import UUID, uuid4

from sqlalchemy import (
    ARRAY,
    JSON,
    BigInteger,
    CheckConstraint,
    ColumnElement,
    Double,
    ForeignKeyConstraint,
    Index,
    Integer,
    Text,
    UniqueConstraint,
    func,
    literal,
    text,
)
from sqlmodel import Field, SQLModel, col

from tiltgrid.document.extraction import DocumentType
from tiltgrid.jobs.columns import AnyText

Status = Literal["queued", "running", "succeeded", "failed", "cancelled"]


def _now() -> Any:
    return Field(default=None, sa_column_kwargs={"server_default": func.now()})


def _part_of_document() -> tuple[ForeignKeyConstraint]:
    return (
        ForeignKeyConstraint(
            ["document_id", "revision"], ["documents.id", "documents.revision"], ondelete="CASCADE"
        ),
    )


class ApiKey(SQLModel, table=True):
    __tablename__ = "api_keys"

    id: UUID = Field(default_factory=uuid4, primary_key=True)
    name: str = Field(sa_type=Text)
    digest: bytes = Field(unique=True)
    created_at: dt.datetime = _now()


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

    created_at: dt.datetime = _now()
    started_at: dt.datetime | None
    finished_at: dt.datetime | None

    @classmethod
    def has_status(cls, status: Status) -> ColumnElement[bool]:
        # Written into the statement: with a parameter, a prepared plan can use no partial index.
        return col(cls.status) == literal(status, literal_execute=True)


class DocumentRow(SQLModel, table=True):
    """One revision of one bill. Revisions are added, never changed."""

    __tablename__ = "documents"
    __table_args__ = (UniqueConstraint("job_id", "position", "revision"),)

    id: UUID = Field(primary_key=True)
    revision: int = Field(primary_key=True)
    job_id: UUID = Field(foreign_key="jobs.id", ondelete="CASCADE")
    position: int
    model: str | None = Field(sa_type=Text)
    type: DocumentType = Field(sa_type=Text)
    attachment: str | None = Field(sa_type=AnyText)
    pages: list[int] = Field(sa_type=ARRAY(Integer))
    decision: str = Field(sa_type=Text)
    reasons: list[dict[str, str]] = Field(sa_type=JSON)
    created_at: dt.datetime = _now()


class PartRow(SQLModel):
    document_id: UUID = Field(primary_key=True)
    revision: int = Field(primary_key=True)
    position: int = Field(primary_key=True)


class FieldRow(PartRow, table=True):
    """A header field. `number` or `date` repeats `value` where the field is of that kind."""

    __tablename__ = "fields"
    __table_args__ = _part_of_document()

    name: str = Field(sa_type=AnyText)
    value: str = Field(sa_type=AnyText)
    number: Decimal | None
    date: dt.date | None
    text: str | None = Field(sa_type=AnyText)
    confidence: float = Field(sa_type=Double)
    page: int | None
    box: list[float] | None = Field(sa_type=ARRAY(Double))
    origin: str = Field(sa_type=Text)


class TableRow(PartRow):
    """`cells` holds each value with its evidence. It is json, as jsonb refuses NUL."""

    cells: dict[str, dict[str, Any]] = Field(sa_type=JSON)


class TaxLineRow(TableRow, table=True):
    __tablename__ = "tax_lines"
    __table_args__ = _part_of_document()

    rate: Decimal | None
    base: Decimal | None
    amount: Decimal | None


class LineItemRow(TableRow, table=True):
    __tablename__ = "line_items"
    __table_args__ = _part_of_document()

    description: str | None = Field(sa_type=AnyText)
    product_code: str | None = Field(sa_type=AnyText)
    quantity: Decimal | None
    unit: str | None = Field(sa_type=AnyText)
    unit_price: Decimal | None
    discount: Decimal | None
    tax_rate: Decimal | None
    tax_amount: Decimal | None
    amount: Decimal | None
