"""One revision of a bill: what it says, where it is booked, and who made it so."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal
from uuid import UUID

from tiltgrid.document.extraction import Document, Reason

State = Literal["review", "approved", "rejected"]
ChangeKind = Literal[
    "extracted",
    "reprocessed",
    "rechecked",
    "corrected",
    "approved",
    "rejected",
    "reopened",
    "revised",
    "withdrawn",
    "refused",
]

READINGS: tuple[ChangeKind, ...] = ("extracted", "reprocessed")


@dataclass(frozen=True, kw_only=True)
class Booking:
    """What master data adds. `vendor_chosen` says that a person picked the vendor."""

    vendor_id: str | None = None
    vendor_chosen: bool = False
    company_id: str | None = None
    account: str | None = None
    tax_code: str | None = None
    iban_verified: bool = False
    pay_to_iban: str | None = None


@dataclass(frozen=True)
class Change:
    """`actor` is None for the machine. `overridden` are the reasons that an approval set aside."""

    kind: ChangeKind
    actor: str | None = None
    note: str | None = None
    overridden: tuple[Reason, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Revision:
    document: Document
    job_id: UUID
    position: int
    booking: Booking
    change: Change
    created_at: datetime

    @property
    def state(self) -> State:
        return state_of(self.document, self.change)


def state_of(document: Document, change: Change) -> State:
    return "rejected" if change.kind == "rejected" else document.decision
