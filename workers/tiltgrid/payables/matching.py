"""A bill's vendor and company, and the reasons to hold it if either is unknown."""

from collections.abc import Container, Sequence
from dataclasses import dataclass

from sqlalchemy.orm import Session

from tiltgrid.document.extraction import Document, Reason
from tiltgrid.payables import master_data, parties
from tiltgrid.payables.master_files.records import Company, Vendor
from tiltgrid.payables.parties import Party
from tiltgrid.payables.revision import Booking

CODES = ("unknown_vendor", "unknown_buyer")


@dataclass(frozen=True)
class Match:
    vendor: Vendor | None
    booking: Booking
    reasons: list[Reason]


def match(
    session: Session, document: Document, loaded: Container[str], vendor_id: str | None
) -> Match:
    seller, buyer = Party.of(document, "seller"), Party.of(document, "buyer")
    vendor, company, reasons = None, None, []
    chosen = master_data.get(session, Vendor, vendor_id)
    if "vendors" in loaded:
        vendors = [chosen] if chosen else parties.vendors(session, seller)
        if len(vendors) == 1:
            vendor = vendors[0]
        else:
            reasons.append(Reason("unknown_vendor", _doubt("seller", seller, "vendors", vendors)))
    if "companies" in loaded:
        # A receipt seldom names its buyer, and then is ours as we hold it.
        anonymous = document.type == "receipt" and not buyer.keys
        ours = (
            master_data.search(session, Company, "")
            if anonymous
            else parties.companies(session, buyer)
        )
        if len(ours) == 1:
            company = ours[0]
        elif not anonymous:
            reasons.append(Reason("unknown_buyer", _doubt("buyer", buyer, "companies", ours)))
    verified = vendor is not None and seller.iban in vendor.ibans
    booking = Booking(
        vendor_id=vendor.id if vendor else None,
        vendor_chosen=bool(chosen),
        company_id=company.id if company else None,
        account=vendor.account if vendor else None,
        tax_code=vendor.tax_code if vendor else None,
        iban_verified=verified,
        pay_to_iban=seller.iban if verified else None,
    )
    return Match(vendor, booking, reasons)


def _doubt(role: str, party: Party, kind: str, fitting: Sequence[Company | Vendor]) -> str:
    who = ", ".join(filter(None, (party.name, party.tax_id)))
    if not who:
        return f"No {role} was found to compare with our {kind}."
    if fitting:
        ids = ", ".join(one.id for one in fitting[:5])
        return f"The {role}, {who}, fits several of our {kind}: {ids}."
    return f"The {role}, {who}, is not one of our {kind}."
