"""What EN 16931 demands and a bill can lack."""

from collections.abc import Iterable, Iterator

from tiltgrid.document.amounts import number_in
from tiltgrid.document.errors import InputError
from tiltgrid.document.extraction import Document
from tiltgrid.document.fields import caption
from tiltgrid.erp.booking import Booking
from tiltgrid.erp.ubl.parties import Party, is_taxed, text
from tiltgrid.extraction.values import currencies


class IncompleteBillError(InputError):
    """`lacks` has a phrase for each thing that is missing."""

    code = "incomplete_for_ubl"

    def __init__(self, lacks: Iterable[str]) -> None:
        self.lacks = tuple(dict.fromkeys(lacks))
        super().__init__(f"For EN 16931 the bill lacks: {'; '.join(self.lacks)}.")


def in_header(document: Document, seller: Party, buyer: Party) -> Iterator[str]:
    fields = document.fields
    if document.type == "other":
        yield "the type of an invoice, a credit note or a receipt"
    for name in ("invoice_number", "issue_date", "currency", "seller_name", "total"):
        if not text(fields, name):
            yield f"the {caption(name)}"
    if (currency := text(fields, "currency")) and not currencies.users(currency):
        yield f"a currency in use, which {currency} is not"
    if not seller.tax_id and (is_taxed(document) or not seller.id):
        yield f"the {caption('seller_tax_id')}"
    if not seller.address.country:
        yield "the seller's address with its country"
    if not buyer.name:
        yield "the buyer's name"
    if not buyer.address.country:
        yield "the buyer's address with its country"
    if "" < text(fields, "service_end") < text(fields, "service_start"):
        yield "a service period that ends after it starts"
    for number, row in enumerate(document.line_items, 1):
        if not (text(row, "description") or text(row, "product_code")):
            yield f"a description in line {number}"


def in_sums(document: Document, booking: Booking, seller: Party) -> Iterator[str]:
    if not seller.tax_id and any(tax.rate for tax in booking.taxes):
        yield f"the {caption('seller_tax_id')}"
    rates = [tax.rate for tax in booking.taxes]
    rates += [levy.rate for tax in booking.taxes for levy in tax.levies]
    if booking.withheld or min(rates) < 0:
        yield "a total from which no tax is withheld"
    if any(0 < 2 * rate < 1 for rate in rates):
        yield "tax rates of 0% or of at least 0.5%"
    stated = (number_in(document.fields, name) for name in ("prepaid", "rounding", "amount_due"))
    amounts = [
        *stated,
        *(item.amount for item in booking.items),
        *(t.amount for t in booking.taxes),
    ]
    if any(amount * 100 % 1 for amount in amounts if amount):
        yield "amounts with at most two decimals"
