"""VAT categories. A result holds rates only, so the reason for a rate of 0 is inferred."""

import tomllib
from dataclasses import dataclass
from decimal import Decimal
from importlib.resources import files

from stdnum.eu.vat import MEMBER_STATES

from tiltgrid.erp.booking import Booking
from tiltgrid.erp.ubl.nodes import Node, group, leaf
from tiltgrid.erp.ubl.parties import Party, vat_country

_REASONS = {
    "AE": "Reverse charge",
    "E": "The bill charges no VAT on this amount",
    "O": "Not subject to VAT",
}


def usual_rates(seller: Party) -> list[Decimal]:
    table = tomllib.loads((files(__package__) / "vat_rates.toml").read_text("utf-8"))
    country = vat_country(seller.tax_id) or seller.address.country or ""
    return [Decimal(str(rate)) for rate in table.get(country, ())]


@dataclass(frozen=True)
class Categories:
    """`untaxed` is the code for a rate of 0."""

    untaxed: str

    @classmethod
    def of(cls, booking: Booking, seller: Party, buyer: Party) -> "Categories":
        if not seller.tax_id:
            return cls("O")
        states = {(vat_country(party.tax_id) or "").lower() for party in (seller, buyer)}
        across_borders = len(states) == 2 and states <= MEMBER_STATES
        return cls("AE" if across_borders and not any(t.rate for t in booking.taxes) else "E")

    def node(self, name: str, rate: Decimal, *, with_reason: bool = False) -> Node:
        code = "S" if rate else self.untaxed
        return group(
            name,
            leaf("ID", code),
            leaf("Percent", None if code == "O" else rate),
            leaf("TaxExemptionReason", _REASONS.get(code) if with_reason else None),
            group("TaxScheme", leaf("ID", "VAT")),
        )
