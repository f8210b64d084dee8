"""What was extracted from a file."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal
from uuid import UUID, uuid4

from tiltgrid.document.page import Box

Origin = Literal["bertgrid", "xml", "barcode", "derived"]
DocumentType = Literal["invoice", "credit_note", "receipt", "other"]


@dataclass(frozen=True, kw_only=True)
class Cell:
    """One value: a decimal string for a number, ISO for a date. `text` is how it is printed."""

    value: str
    text: str | None
    confidence: float
    page: int | None = None
    box: Box | None = None
    origin: Origin


Cells = Mapping[str, Cell]


@dataclass(frozen=True)
class Reason:
    """Why a person should look at a document before it is booked."""

    code: str
    message: str


@dataclass(frozen=True, kw_only=True)
class Document:
    """One bill. `attachment` names where it lay in a mail or archive; `pages` count within that."""

    document_id: UUID = field(default_factory=uuid4)
    revision: int = 1
    model: str | None = None
    type: DocumentType
    attachment: str | None = None
    pages: tuple[int, ...] = ()
    reasons: tuple[Reason, ...] = ()
    fields: Cells = field(default_factory=dict)
    tax_lines: tuple[Cells, ...] = ()
    line_items: tuple[Cells, ...] = ()

    @property
    def decision(self) -> Literal["approved", "review"]:
        return "review" if self.reasons else "approved"
