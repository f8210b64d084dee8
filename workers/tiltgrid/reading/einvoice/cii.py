"""UN/CEFACT Cross Industry Invoice, as in Factur-X, XRechnung and ZUGFeRD 1 and 2."""

from tiltgrid.reading.einvoice.syntax import Syntax

_AGREEMENT = "SupplyChainTradeTransaction/ApplicableHeaderTradeAgreement"
_DELIVERY = "SupplyChainTradeTransaction/ApplicableHeaderTradeDelivery"
_SETTLEMENT = "SupplyChainTradeTransaction/ApplicableHeaderTradeSettlement"
_SELLER = f"{_AGREEMENT}/SellerTradeParty"
_BUYER = f"{_AGREEMENT}/BuyerTradeParty"
_MEANS = f"{_SETTLEMENT}/SpecifiedTradeSettlementPaymentMeans"
_IBAN = "PayeePartyCreditorFinancialAccount/IBANID[normalize-space()]"
_TERMS = f"{_SETTLEMENT}/SpecifiedTradePaymentTerms"
_PERIOD = f"{_SETTLEMENT}/BillingSpecifiedPeriod"
_SUMS = f"{_SETTLEMENT}/SpecifiedTradeSettlementHeaderMonetarySummation"
_PRICE = "SpecifiedLineTradeAgreement/NetPriceProductTradePrice"
_LINE = "SpecifiedLineTradeSettlement"
_IS_CHARGE = "normalize-space(ChargeIndicator)='true' or normalize-space(ChargeIndicator)='1'"


def _tax_id(party: str) -> tuple[str, ...]:
    registered = f"{party}/SpecifiedTaxRegistration/ID"
    return f"{registered}[@schemeID='VA']", registered


def _sum(name: str) -> tuple[str, ...]:
    """A sum can be stated a second time, in the currency of the tax return."""
    return (f"{_SUMS}/{name}[@currencyID=$currency]", f"{_SUMS}/{name}[not(@currencyID)]")


CII = Syntax(
    roots=(
        "{urn:un:unece:uncefact:data:standard:CrossIndustryInvoice:100}CrossIndustryInvoice",
        "{urn:ferd:CrossIndustryDocument:invoice:1p0}CrossIndustryDocument",
    ),
    type_code="ExchangedDocument/TypeCode",
    header={
        "invoice_number": ("ExchangedDocument/ID",),
        "issue_date": ("ExchangedDocument/IssueDateTime",),
        # Terms that offer a discount carry the earlier date of that offer.
        "due_date": (
            f"{_TERMS}[not(ApplicableTradePaymentDiscountTerms)]/DueDateDateTime",
            f"{_TERMS}/DueDateDateTime",
        ),
        "purchase_order": (
            f"{_AGREEMENT}/BuyerOrderReferencedDocument/IssuerAssignedID",
            f"{_AGREEMENT}/BuyerOrderReferencedDocument/ID",
        ),
        "currency": (f"{_SETTLEMENT}/InvoiceCurrencyCode", f"{_SUMS}/GrandTotalAmount/@currencyID"),
        "seller_name": (f"{_SELLER}/Name",),
        "seller_tax_id": _tax_id(_SELLER),
        "iban": (f"{_MEANS}/{_IBAN}",),
        "bic": (f"{_MEANS}[{_IBAN}][1]/PayeeSpecifiedCreditorFinancialInstitution/BICID",),
        "buyer_name": (f"{_BUYER}/Name",),
        "buyer_tax_id": _tax_id(_BUYER),
        "customer_number": (f"{_BUYER}/ID",),
        "payment_terms": (f"{_TERMS}/Description",),
        "payment_reference": (f"{_SETTLEMENT}/PaymentReference",),
        "service_start": (f"{_PERIOD}/StartDateTime",),
        "service_end": (f"{_PERIOD}/EndDateTime",),
        "credited_invoice": (f"{_SETTLEMENT}/InvoiceReferencedDocument/IssuerAssignedID",),
        "discount_total": _sum("AllowanceTotalAmount"),
        "shipping_total": _sum("ChargeTotalAmount"),
        "net_total": _sum("TaxBasisTotalAmount"),
        "tax_total": _sum("TaxTotalAmount"),
        "rounding": _sum("RoundingAmount"),
        "total": _sum("GrandTotalAmount"),
        "prepaid": _sum("TotalPrepaidAmount"),
        "amount_due": _sum("DuePayableAmount"),
    },
    addresses={
        "seller_address": (f"{_SELLER}/PostalTradeAddress",),
        "buyer_address": (f"{_BUYER}/PostalTradeAddress",),
        "shipping_address": (f"{_DELIVERY}/ShipToTradeParty/PostalTradeAddress",),
    },
    street_parts=("LineOne", "LineTwo", "LineThree"),
    town_parts=("PostcodeCode", "CityName"),
    region_parts=("CountrySubDivisionName", "CountryID"),
    tax_rows=f"{_SETTLEMENT}/ApplicableTradeTax",
    tax_cells={
        "rate": ("RateApplicablePercent",),
        "base": ("BasisAmount",),
        "amount": ("CalculatedAmount",),
    },
    # The extended profile has rows that only group or explain the priced ones.
    line_rows=(
        "SupplyChainTradeTransaction/IncludedSupplyChainTradeLineItem"
        f"[{_LINE}/*/LineTotalAmount]"
        "[not(AssociatedDocumentLineDocument/LineStatusReasonCode[.='GROUP' or .='INFORMATION'])]"
    ),
    line_cells={
        "description": ("SpecifiedTradeProduct/Name", "SpecifiedTradeProduct/Description"),
        "product_code": (
            "SpecifiedTradeProduct/SellerAssignedID",
            "SpecifiedTradeProduct/GlobalID",
        ),
        "quantity": ("SpecifiedLineTradeDelivery/BilledQuantity",),
        "unit": ("SpecifiedLineTradeDelivery/BilledQuantity/@unitCode",),
        "unit_price": (f"{_PRICE}/ChargeAmount",),
        "tax_rate": (f"{_LINE}/ApplicableTradeTax/RateApplicablePercent",),
        "tax_amount": (f"{_LINE}/ApplicableTradeTax/CalculatedAmount", f"{_LINE}/*/TaxTotalAmount"),
        "amount": (f"{_LINE}/*/LineTotalAmount",),
    },
    price_base=(f"{_PRICE}/BasisQuantity",),
    line_allowances=f"{_LINE}/SpecifiedTradeAllowanceCharge[not({_IS_CHARGE})]/ActualAmount",
    line_charges=f"{_LINE}/SpecifiedTradeAllowanceCharge[{_IS_CHARGE}]/ActualAmount",
    # ZUGFeRD 1 is the same tree under the names of an earlier release.
    older_names={
        "HeaderExchangedDocument": "ExchangedDocument",
        "SpecifiedSupplyChainTradeTransaction": "SupplyChainTradeTransaction",
        "ApplicableSupplyChainTradeAgreement": "ApplicableHeaderTradeAgreement",
        "ApplicableSupplyChainTradeDelivery": "ApplicableHeaderTradeDelivery",
        "ApplicableSupplyChainTradeSettlement": "ApplicableHeaderTradeSettlement",
        "SpecifiedSupplyChainTradeAgreement": "SpecifiedLineTradeAgreement",
        "SpecifiedSupplyChainTradeDelivery": "SpecifiedLineTradeDelivery",
        "SpecifiedSupplyChainTradeSettlement": "SpecifiedLineTradeSettlement",
        "SpecifiedTradeSettlementMonetarySummation": (
            "SpecifiedTradeSettlementHeaderMonetarySummation"
        ),
        "ApplicablePercent": "RateApplicablePercent",
    },
)
