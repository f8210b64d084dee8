"""The fields of a bill, and the kind of value that each holds."""

from enum import StrEnum


class Kind(StrEnum):
    ID = "id"
    TEXT = "text"
    DATE = "date"
    AMOUNT = "amount"
    NUMBER = "number"
    CURRENCY = "currency"
    TAX_ID = "tax_id"
    IBAN = "iban"


HEADER_FIELDS = {
    "invoice_number": Kind.ID,
    "issue_date": Kind.DATE,
    "due_date": Kind.DATE,
    "purchase_order": Kind.ID,
    "currency": Kind.CURRENCY,
    "seller_name": Kind.TEXT,
    "seller_address": Kind.TEXT,
    "seller_tax_id": Kind.TAX_ID,
    "iban": Kind.IBAN,
    "bic": Kind.ID,
    "buyer_name": Kind.TEXT,
    "buyer_address": Kind.TEXT,
    "buyer_tax_id": Kind.TAX_ID,
    "customer_number": Kind.ID,
    "shipping_address": Kind.TEXT,
    "payment_terms": Kind.TEXT,
    "payment_reference": Kind.ID,
    "service_start": Kind.DATE,
    "service_end": Kind.DATE,
    "credited_invoice": Kind.ID,
    "discount_total": Kind.AMOUNT,
    "shipping_total": Kind.AMOUNT,
    "net_total": Kind.AMOUNT,
    "tax_total": Kind.AMOUNT,
    "tip": Kind.AMOUNT,
    "rounding": Kind.AMOUNT,
    "total": Kind.AMOUNT,
    "withheld_tax": Kind.AMOUNT,
    "prepaid": Kind.AMOUNT,
    "amount_due": Kind.AMOUNT,
}

REQUIRED_FIELDS = ("invoice_number", "issue_date", "currency", "seller_name", "total")

LINE_CELLS = {
    "description": Kind.TEXT,
    "product_code": Kind.ID,
    "quantity": Kind.NUMBER,
    "unit": Kind.TEXT,
    "unit_price": Kind.AMOUNT,
    "discount": Kind.NUMBER,
    "tax_rate": Kind.NUMBER,
    "tax_amount": Kind.AMOUNT,
    "amount": Kind.AMOUNT,
}

TAX_CELLS = {"rate": Kind.NUMBER, "base": Kind.AMOUNT, "amount": Kind.AMOUNT}

TABLES = {"line_items": LINE_CELLS, "tax_lines": TAX_CELLS}

_CAPTIONS = {
    "iban": "IBAN",
    "bic": "BIC",
    "seller_tax_id": "seller's tax number",
    "buyer_tax_id": "buyer's tax number",
    "seller_name": "seller's name",
    "tax_total": "tax",
}


def caption(name: str) -> str:
    """A field's name as it stands in a sentence for a clerk."""
    return _CAPTIONS.get(name, name.replace("_", " "))
