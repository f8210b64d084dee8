"""What makes two documents one bill."""

from dataclasses import dataclass, field
from uuid import UUID

from sqlalchemy.orm import Session

from tiltgrid.document.amounts import number_in, written
from tiltgrid.document.extraction import Document, Reason
from tiltgrid.payables import fingerprints, spellings
from tiltgrid.payables.bill_tables import Bill
from tiltgrid.payables.fingerprints import digest
from tiltgrid.payables.parties import Party

CODE = "duplicate"


@dataclass
class Keys:
    """A bill is a copy of any other whose `own` keys hold one of its `sought` keys."""

    own: set[bytes] = field(default_factory=set)
    sought: set[bytes] = field(default_factory=set)

    def share(self, *parts: object) -> None:
        self.own.add(digest(*parts))
        self.sought.add(digest(*parts))

    def share_unless_both(self, told_apart: bool, *parts: object) -> None:
        """A match, except between two bills that each have something to tell them apart by."""
        every, plain = digest("every", *parts), digest("plain", *parts)
        self.own |= {every} if told_apart else {every, plain}
        self.sought.add(plain if told_apart else every)


def content_of(document: Document) -> bytes | None:
    """The same for one file sent twice, whichever model reads it and whatever it misses."""
    texts = [page.text for page in document.read_pages]
    values = [
        (name, cell.value)
        for cells in (document.fields, *document.line_items)
        for name, cell in cells.items()
        if cell.origin == "xml" or not texts
    ]
    # An e-invoice's type is a part of what it states.
    stated_type = document.type if values else None
    return digest("content", stated_type, texts, values) if values or any(texts) else None


def keys_of(document: Document, content: bytes | None) -> Keys:
    keys = Keys()
    if document.type == "other":
        return keys
    credit, seller = document.type == "credit_note", Party.of(document, "seller")
    number, total = number_of(document), number_in(document.fields, "total")
    day = document.fields["issue_date"].value if "issue_date" in document.fields else ""
    if content:
        keys.share(content.hex())
    if day and number and document.type != "receipt":  # A till may restart its numbers daily.
        for party in seller.keys:
            keys.share("number", credit, party, number, day[:4])
    if day and total is not None:
        sale = (credit, day, written(total))
        for party in seller.keys:
            keys.share_unless_both(bool(number), "sale", *sale, party)
            keys.share("sale", *sale, party, number)
        if number:
            keys.share_unless_both(seller.firm, "any seller", *sale, number)
    return keys


def number_of(document: Document) -> str:
    cell = document.fields.get("invoice_number")
    return spellings.number_key(cell.value) if cell else ""


def original(
    session: Session, document: Document, content: bytes | None
) -> tuple[UUID, Reason] | None:
    """The bill that `document` repeats."""
    found = fingerprints.holder(session, keys_of(document, content).sought, document.document_id)
    if found is None:
        return None
    other, approved = found
    if bill := session.get(Bill, other):
        fate = "is approved" if approved else "is in review"
        message = f"The same bill came on {bill.received_at:%Y-%m-%d} and {fate}."
    else:
        fate = "approved" if approved else "never approved"
        message = f"The same bill came before. It was {fate}, and has been erased."
    return other, Reason(CODE, message)
