"""OASIS UBL 2 Invoice and CreditNote, as in Peppol and XRechnung."""

from tiltgrid.reading.einvoice.syntax import Syntax

_SELLER = "AccountingSupplierParty/Party"
_BUYER = "AccountingCustomerParty/Party"
_ACCOUNT = "PaymentMeans/PayeeFinancialAccount"
# The same element holds national account numbers, which do not start with a country.
_IS_IBAN = r"re:test(ID, '^\s*[A-Za-z]{2}\s?[0-9]{2}')"
_SUMS = "LegalMonetaryTotal"
_QUANTITY = "*[self::InvoicedQuantity or self::CreditedQuantity]"
_IS_CHARGE = "normalize-space(ChargeIndicator)='true' or normalize-space(ChargeIndicator)='1'"
_IN_CURRENCY = "not(@currencyID) or @currencyID=$currency"


def _name(party: str) -> tuple[str, ...]:
    return f"{party}/PartyLegalEntity/RegistrationName", f"{party}/PartyName/Name"


def _tax_id(party: str) -> tuple[str, ...]:
    return (
        f"{party}/PartyTaxScheme[normalize-space(TaxScheme/ID)='VAT']/CompanyID",
        f"{party}/PartyTaxScheme/CompanyID",
    )


UBL = Syntax(
    roots=(
        "{urn:oasis:names:specification:ubl:schema:xsd:Invoice-2}Invoice",
        "{urn:oasis:names:specification:ubl:schema:xsd:CreditNote-2}CreditNote",
    ),
    type_code="InvoiceTypeCode | CreditNoteTypeCode",
    header={
        "invoice_number": ("ID",),
        "issue_date": ("IssueDate",),
        "due_date": ("DueDate", "PaymentMeans/PaymentDueDate", "PaymentTerms/PaymentDueDate"),
        # Peppol has "NA" fill the place when only the seller's order number is known.
        "purchase_order": ("OrderReference/ID[normalize-space()!='NA']",),
        "currency": ("DocumentCurrencyCode", f"{_SUMS}/PayableAmount/@currencyID"),
        "seller_name": _name(_SELLER),
        "seller_tax_id": _tax_id(_SELLER),
        "iban": (f"{_ACCOUNT}[{_IS_IBAN}]/ID",),
        "bic": (
            f"({_ACCOUNT}[{_IS_IBAN}])[1]/FinancialInstitutionBranch/FinancialInstitution/ID",
            f"({_ACCOUNT}[{_IS_IBAN}])[1]/FinancialInstitutionBranch/ID",
        ),
        "buyer_name": _name(_BUYER),
        "buyer_tax_id": _tax_id(_BUYER),
        "customer_number": (
            "AccountingCustomerParty/SupplierAssignedAccountID",
            f"{_BUYER}/PartyIdentification/ID[not(@schemeID)]",
        ),
        "payment_terms": ("PaymentTerms/Note",),
        "payment_reference": ("PaymentMeans/PaymentID",),
        "service_start": ("InvoicePeriod/StartDate",),
        "service_end": ("InvoicePeriod/EndDate",),
        "credited_invoice": ("BillingReference/InvoiceDocumentReference/ID",),
        "discount_total": (f"{_SUMS}/AllowanceTotalAmount",),
        "shipping_total": (f"{_SUMS}/ChargeTotalAmount",),
        "net_total": (f"{_SUMS}/TaxExclusiveAmount",),
        "tax_total": (f"TaxTotal/TaxAmount[{_IN_CURRENCY}]",),
        "rounding": (f"{_SUMS}/PayableRoundingAmount",),
        "total": (f"{_SUMS}/TaxInclusiveAmount",),
        "prepaid": (f"{_SUMS}/PrepaidAmount",),
        "amount_due": (f"{_SUMS}/PayableAmount",),
    },
    addresses={
        "seller_address": (f"{_SELLER}/PostalAddress",),
        "buyer_address": (f"{_BUYER}/PostalAddress",),
        "shipping_address": (
            "Delivery/DeliveryLocation/Address",
            "Delivery/DeliveryAddress",
            "Delivery/DeliveryParty/PostalAddress",
        ),
    },
    street_parts=("StreetName | BuildingNumber", "AdditionalStreetName", "AddressLine/Line"),
    town_parts=("PostalZone", "CityName"),
    region_parts=("CountrySubentity", "Country/IdentificationCode"),
    tax_rows=f"TaxTotal/TaxSubtotal[TaxAmount[{_IN_CURRENCY}]]",
    tax_cells={
        "rate": ("TaxCategory/Percent", "Percent"),
        "base": ("TaxableAmount",),
        "amount": ("TaxAmount",),
    },
    line_rows="InvoiceLine | CreditNoteLine",
    line_cells={
        "description": ("Item/Name", "Item/Description"),
        "product_code": (
            "Item/SellersItemIdentification/ID",
            "Item/StandardItemIdentification/ID",
        ),
        "quantity": (_QUANTITY,),
        "unit": (f"{_QUANTITY}/@unitCode",),
        "unit_price": ("Price/PriceAmount",),
        "tax_rate": ("Item/ClassifiedTaxCategory/Percent",),
        "tax_amount": ("TaxTotal/TaxAmount",),
        "amount": ("LineExtensionAmount",),
    },
    price_base=("Price/BaseQuantity",),
    line_allowances=f"AllowanceCharge[not({_IS_CHARGE})]/Amount",
    line_charges=f"AllowanceCharge[{_IS_CHARGE}]/Amount",
)
