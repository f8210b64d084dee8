"""What was extracted from a file."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal
from uuid import UUID, uuid4

from tiltgrid.document.page import Box, Page

Origin = Literal["bertgrid", "tilt", "xml", "barcode", "derived", "memory", "human"]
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
    inferred: bool = False  # a choice, or yes or no, which the page need not print


Cells = Mapping[str, Cell]


@dataclass(frozen=True)
class Reason:
    """Why a person should look at a document before it is booked."""

    code: str
    message: str


@dataclass(frozen=True)
class Answer:
    """`answer` is None where the document does not say."""

    question: str
    answer: Cell | None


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
    # Read by a user's schema, it is no bill: `fields` and `tables` have the schema's names.
    schema_name: str | None = None
    tables: Mapping[str, tuple[Cells, ...]] = field(default_factory=dict)
    answers: tuple[Answer, ...] = ()
    # The words that the values were chosen from. They are kept for review, and not published.
    read_pages: tuple[Page, ...] = field(default=(), compare=False, repr=False)

    @property
    def decision(self) -> Literal["approved", "review"]:
        return "review" if self.reasons else "approved"
