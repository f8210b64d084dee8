"""A bill as the ERP gets it: what was read, and what master data adds."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self
from uuid import UUID

from pydantic import TypeAdapter

from tiltgrid.document import result
from tiltgrid.document.extraction import Document

_DOCUMENT = TypeAdapter(Document)
_ADDED = (
    "vendor_id",
    "company_id",
    "account",
    "tax_code",
    "iban_verified",
    "pay_to_iban",
    "source",
)


@dataclass(frozen=True, kw_only=True)
class Payable:
    """`iban_verified` says that master data confirms the account that the bill prints.

    `pay_to_iban` is only ever an account from master data; no export pays the printed one.
    """

    document: Document
    job_id: UUID
    source: str
    vendor_id: str | None = None
    company_id: str | None = None
    account: str | None = None
    tax_code: str | None = None
    iban_verified: bool = False
    pay_to_iban: str | None = None

    def published(self) -> dict[str, Any]:
        """An event's `document`."""
        added = {name: getattr(self, name) for name in _ADDED}
        return result.published(self.document) | added | {"job_id": str(self.job_id)}

    @classmethod
    def from_published(cls, published: Mapping[str, Any]) -> Self:
        return cls(
            document=_DOCUMENT.validate_python(published),
            job_id=UUID(published["job_id"]),
            **{name: published[name] for name in _ADDED},
        )
