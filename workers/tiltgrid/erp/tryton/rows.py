"""An invoice's lines and tax lines, which come to the total and the tax that the bill prints."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from decimal import Decimal

from tiltgrid.document.extraction import Document
from tiltgrid.erp.booking import Booking, Item, UnbookableError, itemised, summarised
from tiltgrid.erp.booking.entries import ZERO, added
from tiltgrid.erp.payable import Payable
from tiltgrid.erp.tryton import lookups
from tiltgrid.erp.tryton.lines import line_values
from tiltgrid.erp.tryton.rpc import Record, RefusalError, Tryton
from tiltgrid.erp.tryton.taxes import PurchaseTaxes

_TAX_LINE = ("description", "account", "base", "amount", "tax", "legal_notice", "sequence")


def rows(tryton: Tryton, payable: Payable, header: Record, step: Decimal) -> Record:
    """`step` is the currency's smallest amount."""
    account = lookups.expense_account(tryton, payable)
    taxes = PurchaseTaxes(tryton, header["invoice_date"], payable.tax_code, account["taxes"])
    booking = _booking(payable.document, taxes)
    sign = -1 if payable.document.type == "credit_note" else 1
    by_rate = {tax.rate: taxes.amounts(tax) for tax in booking.taxes}
    withheld = {}
    if booking.withheld:
        withheld = {taxes.withholding(booking.net, booking.withheld): -booking.withheld}
    taxed = [(item, [*by_rate[item.rate], *withheld]) for item in booking.items]
    taxed += [(Item("difference", ZERO, booking.rounding), [])] if booking.rounding else []
    common = {name: header[name] for name in ("company", "currency")} | {"account": account["id"]}
    lines = [
        line_values(item, sign, step) | common | {"sequence": number, "taxes": ids}
        for number, (item, ids) in enumerate(taxed, 1)
    ]
    tax_lines = _tax_lines(tryton, header, lines)
    _round_as_printed(tax_lines, [*by_rate.values(), withheld], sign, taxes)
    tax = sign * added(line["amount"] for line in tax_lines)
    if tax != booking.tax - booking.withheld:
        raise RefusalError(f"In Tryton the tax would come to {tax}, not to {booking.tax}.")
    return {
        "lines": [("create", [line | {"taxes": [("add", line["taxes"])]} for line in lines])],
        "taxes": [("create", tax_lines)],
    }


def _booking(document: Document, taxes: PurchaseTaxes) -> Booking:
    known = {rate for rate in taxes.rates.values() if rate > 0}
    try:
        return itemised(document, known)
    except UnbookableError as error:
        try:
            return summarised(document, known)
        except UnbookableError:
            raise RefusalError(f"The bill lacks {error}.") from error


def _tax_lines(tryton: Tryton, header: Record, lines: list[Record]) -> list[Record]:
    """Tryton works them out without saving, as for its own client, whose new lines count down."""
    more = {"invoice_type": "in", "taxes_deductible_rate": Decimal(1), "taxes_date": None}
    unsaved = [line | more | {"id": -line["sequence"]} for line in lines]
    changes = tryton.call(
        "account.invoice.on_change", header | {"lines": unsaved, "taxes": []}, ["lines"]
    )
    found = changes.get("taxes", {}).get("add", [])
    return [{name: line.get(name) for name in _TAX_LINE} | {"manual": False} for _, line in found]


def _round_as_printed(
    lines: list[Record], printed: Iterable[Mapping[int, Decimal]], sign: int, taxes: PurchaseTaxes
) -> None:
    """Tryton keeps a tax line's amount for as long as its base stays the same."""
    wanted: dict[int, Decimal] = defaultdict(Decimal)
    for amounts in printed:
        for tax, amount in amounts.items():
            wanted[tax] += sign * amount
    for tax, amount in wanted.items():
        if own := [line for line in lines if taxes.root(line["tax"]) == tax]:
            largest = max(own, key=lambda line: abs(line["amount"]))
            largest["amount"] += amount - added(line["amount"] for line in own)
