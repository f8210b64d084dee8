"""Whether a bill asks for payment to an account that its seller has not used before."""

from collections.abc import Container, Iterator

from sqlalchemy.orm import Session

from tiltgrid.document.extraction import Document, Reason
from tiltgrid.payables import fingerprints, master_data
from tiltgrid.payables.fingerprints import digest
from tiltgrid.payables.master_files.records import Vendor
from tiltgrid.payables.parties import Party

CODE = "bank_account_changed"


def marks(document: Document) -> set[bytes]:
    """What an approved bill leaves for later ones to be compared with."""
    return {mark for pair in _pairs(Party.of(document, "seller")) for mark in pair}


def changes(
    session: Session, document: Document, loaded: Container[str], vendor: Vendor | None
) -> Iterator[Reason]:
    seller = Party.of(document, "seller")
    if not seller.iban:
        return
    # A bill that borrows a vendor's name under another tax number is held to its accounts too.
    keys = seller.keys if "vendors" in loaded else []
    claimed = [vendor] if vendor else master_data.find(session, Vendor, keys)
    if known := {iban for one in claimed for iban in one.ibans}:
        if seller.iban not in known:
            yield _changed(seller.iban, "that master data has for this seller")
        return
    pairs = _pairs(seller)
    taken = fingerprints.taken(session, marks(document), document.document_id)
    if any(paid in taken and paid_there not in taken for paid, paid_there in pairs):
        yield _changed(seller.iban, "of this seller's earlier bills")


def _pairs(seller: Party) -> list[tuple[bytes, bytes]]:
    keys = seller.keys if seller.iban else []
    return [(digest("paid", key), digest("paid", key, seller.iban)) for key in keys]


def _changed(iban: str, source: str) -> Reason:
    advice = "Ask the seller, by a telephone number that you already have."
    return Reason(CODE, f"{iban} is not among the accounts {source}. {advice}")
