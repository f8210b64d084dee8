"""What these routes answer, as published in schemas/."""

from datetime import datetime
from typing import Any
from uuid import UUID

from pydantic import BaseModel, Field, create_model

from tiltgrid.api.models import PublishedDocument
from tiltgrid.document.extraction import DocumentType, Reason
from tiltgrid.document.page import Box
from tiltgrid.payables.outbox_tables import EventType
from tiltgrid.payables.revision import ChangeKind, State

_TEXTS: dict[str, Any] = dict.fromkeys(
    ("vendor_id", "company_id", "account", "tax_code", "pay_to_iban"), (str | None, ...)
)
_Payable: Any = create_model(
    "Payable",
    __base__=PublishedDocument,
    job_id=(UUID, ...),
    source=(str, ...),
    iban_verified=(bool, ...),
    **_TEXTS,
)


class Check(BaseModel):
    """The bill as it would be if it were saved now."""

    document: _Payable
    faults: dict[str, str] = Field(description="Entries that were left out, by their path")
    blocking: list[str] = Field(description="The codes of reasons that forbid approval")
    confirm: list[str] = Field(description="The codes that an approval must confirm")
    duplicate_of: UUID | None


class Standing(BaseModel):
    state: State
    received_at: datetime
    erp_id: str | None
    document: _Payable
    check: Check | None = Field(description="For a bill in review, its reasons as they are now")


class Summary(BaseModel):
    document_id: UUID
    revision: int
    job_id: UUID
    source: str
    received_at: datetime
    type: DocumentType
    reasons: list[Reason]
    values: dict[str, str] = Field(description="Number, date, currency, seller and total")


class Listing(BaseModel):
    documents: list[Summary]
    count: int = Field(description="All in this state")
    next: str | None


class Following(BaseModel):
    document_id: UUID | None


class Answer(BaseModel):
    """An event, with what has become of it."""

    event_id: UUID
    type: EventType
    delivered_at: datetime | None
    acknowledged_at: datetime | None
    erp_id: str | None
    refusal: str | None


class Step(BaseModel):
    change: ChangeKind
    actor: str | None = Field(description="Null for the machine")
    note: str | None
    created_at: datetime
    state: State
    overridden: list[Reason]
    event: Answer | None
    document: _Payable


class History(BaseModel):
    revisions: list[Step]


class PlacedWord(BaseModel):
    text: str
    box: Box


class Words(BaseModel):
    lines: list[list[PlacedWord]]


class FeedEvent(BaseModel):
    event_id: UUID
    type: EventType
    document_id: UUID
    revision: int
    document: _Payable


class Feed(BaseModel):
    events: list[FeedEvent]
    next: str
