"""The sums below the lines."""

from dataclasses import dataclass
from decimal import Decimal

from tiltgrid.document.amounts import number_in
from tiltgrid.document.extraction import Cells
from tiltgrid.erp.booking import Booking
from tiltgrid.erp.booking.entries import ZERO, added
from tiltgrid.erp.ubl.categories import Categories
from tiltgrid.erp.ubl.lines import adjustment
from tiltgrid.erp.ubl.nodes import Node, group, money


@dataclass(frozen=True)
class Settlement:
    """From the total with tax to the amount to pay."""

    prepaid: Decimal
    rounding: Decimal
    payable: Decimal

    @classmethod
    def of(cls, fields: Cells, booking: Booking) -> "Settlement":
        prepaid, rounding, due = (
            number_in(fields, n) for n in ("prepaid", "rounding", "amount_due")
        )
        if prepaid and fields["prepaid"].origin != "xml":
            prepaid = abs(prepaid)
        gross = booking.net + booking.tax
        rounds_due = due == gross - added([prepaid]) + added([rounding])
        rounding = added([rounding]) if rounds_due else booking.rounding
        # A bill that asks for less than its total has been paid in part.
        if prepaid is None and due is not None and 0 <= due < gross + rounding:
            prepaid = gross + rounding - due
        return cls(added([prepaid]), rounding, gross + rounding - added([prepaid]))


def totals(fields: Cells, booking: Booking, due: Settlement, categories: Categories) -> list[Node]:
    currency = fields["currency"].value
    below = [item for item in booking.items if item.kind != "line"]

    def optional(name: str, amount: Decimal, field: str) -> Node:
        return money(name, amount if amount or number_in(fields, field) == 0 else None, currency)

    subtotals = (
        group(
            "TaxSubtotal",
            money("TaxableAmount", tax.base, currency),
            money("TaxAmount", tax.amount, currency),
            categories.node("TaxCategory", tax.rate, with_reason=True),
        )
        for tax in booking.taxes
    )
    allowances = -added(min(item.amount, ZERO) for item in below)
    charges = added(max(item.amount, ZERO) for item in below)
    return [
        *(
            adjustment(item.title, item.amount, currency, categories.node("TaxCategory", item.rate))
            for item in below
            if item.amount
        ),
        group("TaxTotal", money("TaxAmount", booking.tax, currency), *subtotals),
        group(
            "LegalMonetaryTotal",
            money("LineExtensionAmount", booking.net + allowances - charges, currency),
            money("TaxExclusiveAmount", booking.net, currency),
            money("TaxInclusiveAmount", booking.net + booking.tax, currency),
            optional("AllowanceTotalAmount", allowances, "discount_total"),
            optional("ChargeTotalAmount", charges, "shipping_total"),
            optional("PrepaidAmount", due.prepaid, "prepaid"),
            optional("PayableRoundingAmount", due.rounding, "rounding"),
            money("PayableAmount", due.payable, currency),
        ),
    ]
