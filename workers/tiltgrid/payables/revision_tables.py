"""The tables that hold each revision of a bill."""

import datetime as dt
from decimal import Decimal
from typing import Any
from uuid import UUID

from sqlalchemy import (
    ARRAY,
    JSON,
    Double,
    ForeignKeyConstraint,
    Integer,
    Text,
    UniqueConstraint,
)
from sqlmodel import Field, SQLModel

from tiltgrid.columns import AnyText, empty_list, now
from tiltgrid.document.extraction import DocumentType
from tiltgrid.payables.revision import ChangeKind


def part_of_revision() -> tuple[ForeignKeyConstraint]:
    return (
        ForeignKeyConstraint(
            ["document_id", "revision"], ["documents.id", "documents.revision"], ondelete="CASCADE"
        ),
    )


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
    answers: list[dict[str, Any]] = empty_list()
    created_at: dt.datetime = now()

    change: ChangeKind = Field(sa_type=Text)
    actor: str | None = Field(sa_type=AnyText)
    note: str | None = Field(sa_type=AnyText)
    overridden: list[dict[str, str]] = Field(sa_type=JSON)

    vendor_id: str | None = Field(sa_type=AnyText)
    vendor_chosen: bool
    company_id: str | None = Field(sa_type=AnyText)
    account: str | None = Field(sa_type=AnyText)
    tax_code: str | None = Field(sa_type=AnyText)
    iban_verified: bool
    pay_to_iban: str | None = Field(sa_type=Text)


class PartRow(SQLModel):
    document_id: UUID = Field(primary_key=True)
    revision: int = Field(primary_key=True)
    position: int = Field(primary_key=True)


class FieldRow(PartRow, table=True):
    """A header field. `number` or `date` repeats `value` where the field is of that kind."""

    __tablename__ = "fields"
    __table_args__ = part_of_revision()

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
    __table_args__ = part_of_revision()

    rate: Decimal | None
    base: Decimal | None
    amount: Decimal | None


class LineItemRow(TableRow, table=True):
    __tablename__ = "line_items"
    __table_args__ = part_of_revision()

    description: str | None = Field(sa_type=AnyText)
    product_code: str | None = Field(sa_type=AnyText)
    quantity: Decimal | None
    unit: str | None = Field(sa_type=AnyText)
    unit_price: Decimal | None
    discount: Decimal | None
    tax_rate: Decimal | None
    tax_amount: Decimal | None
    amount: Decimal | None
