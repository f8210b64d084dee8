"""The document, in the order that UBL's schemas prescribe."""

from collections.abc import Iterator

from tiltgrid.document.amounts import number_in
from tiltgrid.erp.booking import Booking, UnbookableError, itemised
from tiltgrid.erp.payable import Payable
from tiltgrid.erp.ubl import lacks, parties
from tiltgrid.erp.ubl.categories import Categories, usual_rates
from tiltgrid.erp.ubl.lines import line
from tiltgrid.erp.ubl.nodes import Node, group, leaf, serialised
from tiltgrid.erp.ubl.parties import Address, Party, text
from tiltgrid.erp.ubl.totals import Settlement, totals
from tiltgrid.payables.master_files.records import Company, Vendor

# UNTDID 4461.
_CREDIT_TRANSFER, _ANY_MEANS = "30", "1"


def write(payable: Payable, company: Company | None = None, vendor: Vendor | None = None) -> bytes:
    """Or an IncompleteBillError with all that is missing.

    Master data's `company` and `vendor` fill in what the bill does not print of the two parties.
    """
    fields = payable.document.fields
    seller = parties.seller(payable, vendor)
    buyer = parties.buyer(payable.document, company, seller)
    booking = _complete(payable, seller, buyer)
    categories = Categories.of(booking, seller, buyer)
    settlement = Settlement.of(fields, booking)
    delivery = parties.address(fields, "shipping_address", buyer.address.country)
    credit, currency = payable.document.type == "credit_note", text(fields, "currency")
    rows = enumerate((item for item in booking.items if item.kind == "line"), 1)

    def field(element: str, name: str) -> Node:
        return leaf(element, text(fields, name))

    return serialised(
        "CreditNote" if credit else "Invoice",
        leaf("CustomizationID", "urn:cen.eu:en16931:2017"),
        field("ID", "invoice_number"),
        field("IssueDate", "issue_date"),
        None if credit else field("DueDate", "due_date"),
        leaf("CreditNoteTypeCode", "381") if credit else leaf("InvoiceTypeCode", "380"),
        leaf("Note", f"iban_verified: {str(payable.iban_verified).lower()}"),
        leaf("DocumentCurrencyCode", currency),
        leaf("AccountingCost", payable.account),
        group(
            "InvoicePeriod", field("StartDate", "service_start"), field("EndDate", "service_end")
        ),
        group("OrderReference", field("ID", "purchase_order")),
        group("BillingReference/InvoiceDocumentReference", field("ID", "credited_invoice")),
        *_references(payable, settlement, delivery),
        seller.node("AccountingSupplierParty", subject_to_vat=True),
        buyer.node("AccountingCustomerParty", subject_to_vat=categories.untaxed != "O"),
        delivery.node("Delivery/DeliveryLocation/Address") if delivery.country else None,
        _payment_means(payable),
        group("PaymentTerms", field("Note", "payment_terms")),
        *totals(fields, booking, settlement, categories),
        *(line(item, number, credit, currency, categories) for number, item in rows),
    )


def _complete(payable: Payable, seller: Party, buyer: Party) -> Booking:
    document = payable.document
    missing = list(lacks.in_header(document, seller, buyer))
    try:
        booking = itemised(document, usual_rates(seller))
    except UnbookableError as error:
        raise lacks.IncompleteBillError([*missing, str(error)]) from error
    if missing := [*missing, *lacks.in_sums(document, booking, seller)]:
        raise lacks.IncompleteBillError(missing)
    return booking


def _references(payable: Payable, settlement: Settlement, delivery: Address) -> Iterator[Node]:
    """The values for which EN 16931 has no place."""
    due = number_in(payable.document.fields, "amount_due")
    values = {
        "document_id": str(payable.document.document_id),
        "revision": str(payable.document.revision),
        "company_id": payable.company_id,
        "tax_code": payable.tax_code,
        "withheld_tax": text(payable.document.fields, "withheld_tax"),
        "shipping_address": None if delivery.country else delivery.text,
        "amount_due": None if due in (None, settlement.payable) else str(due),
    }
    for name, value in values.items():
        if value:
            described = leaf("DocumentDescription", name)
            yield group("AdditionalDocumentReference", leaf("ID", value), described)


def _payment_means(payable: Payable) -> Node:
    fields, iban = payable.document.fields, payable.pay_to_iban
    due = text(fields, "due_date") if payable.document.type == "credit_note" else None
    bic = text(fields, "bic") if iban == text(fields, "iban") else None
    if not (iban or due or text(fields, "payment_reference")):
        return None
    account = leaf("ID", iban), group("FinancialInstitutionBranch", leaf("ID", bic))
    return group(
        "PaymentMeans",
        leaf("PaymentMeansCode", _CREDIT_TRANSFER if iban else _ANY_MEANS),
        leaf("PaymentDueDate", due),
        leaf("PaymentID", text(fields, "payment_reference")),
        group("PayeeFinancialAccount", *account) if iban else None,
    )
