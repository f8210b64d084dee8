"""The reasons to hold a bill that lie outside it: master data, the policy, and other bills."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from uuid import UUID

from sqlalchemy.orm import Session

from tiltgrid.document.amounts import number_in, written
from tiltgrid.document.extraction import Document, Reason
from tiltgrid.payables import (
    accounts,
    duplicates,
    fingerprints,
    master_data,
    matching,
    order_usage,
    orders,
    policy,
)
from tiltgrid.payables.parties import Party
from tiltgrid.payables.revision import Booking

_CEILING = "over_ceiling"
CODES = (duplicates.CODE, accounts.CODE, orders.CODE, _CEILING, *matching.CODES)


@dataclass(frozen=True)
class Verdict:
    """`document` has all its reasons."""

    document: Document
    booking: Booking
    duplicate_of: UUID | None = None

    def held(self, *reasons: Reason) -> "Verdict":
        together = (*self.document.reasons, *reasons)
        return replace(self, document=replace(self.document, reasons=together))


def lock(session: Session, documents: Iterable[Document]) -> None:
    """Makes bills that could bear on each other take turns, so that the later sees the earlier."""
    digests = set()
    for document in documents:
        keys = [*Party.of(document, "seller").keys, duplicates.number_of(document)]
        digests |= {fingerprints.digest(key) for key in keys if key} | order_usage.marks(document)
    fingerprints.lock(session, digests)


def judge(
    session: Session, document: Document, content: bytes | None, vendor_id: str | None = None
) -> Verdict:
    """Writes nothing. `vendor_id` is a person's choice."""
    if document.type == "other":
        return Verdict(document, Booking())
    loaded, rules = master_data.lists(session), policy.load(session)
    match = matching.match(session, document, loaded, vendor_id)
    reasons = [*match.reasons, *accounts.changes(session, document, loaded, match.vendor)]
    if "orders" in loaded:
        reasons += orders.mismatches(session, document, match.booking.vendor_id, rules)
    reasons += _over_ceiling(document, rules)
    original, repeated = duplicates.original(session, document, content) or (None, None)
    if repeated and not is_duplicate(document):
        reasons.insert(0, repeated)
    return Verdict(document, match.booking, original).held(*reasons)


def is_duplicate(document: Document) -> bool:
    return any(reason.code == duplicates.CODE for reason in document.reasons)


def marks(document: Document, content: bytes | None) -> set[bytes]:
    """What later bills find this one by. One that is held as a copy leaves that to its original."""
    own = set() if is_duplicate(document) else duplicates.keys_of(document, content).own
    if document.decision == "approved":
        own |= accounts.marks(document) | order_usage.marks(document)
    return own


def _over_ceiling(document: Document, rules: policy.Policy) -> Iterator[Reason]:
    total, currency = number_in(document.fields, "total"), document.fields.get("currency")
    ceiling = rules.currency_ceilings.get(currency.value if currency else "", rules.ceiling)
    if total is not None and ceiling is not None and abs(total) > ceiling:
        yield Reason(_CEILING, f"The total of {total} is over the ceiling of {written(ceiling)}.")
