"""A bill as the values of a supplier invoice."""

from collections.abc import Mapping
from datetime import date

from tiltgrid.document.fields import caption
from tiltgrid.document.plain_text import printable
from tiltgrid.erp.payable import Payable
from tiltgrid.erp.tryton import lookups
from tiltgrid.erp.tryton.rows import rows
from tiltgrid.erp.tryton.rpc import Record, RefusalError, Tryton

_FROM_PARTY = ("journal", "account", "invoice_address", "party_tax_identifier", "payment_term")
_REMARKS = (
    "purchase_order",
    "credited_invoice",
    "payment_terms",
    "prepaid",
    "withheld_tax",
    "amount_due",
)


def invoice_values(tryton: Tryton, payable: Payable, supplier: int) -> Record:
    document = payable.document
    printed = {name: printable(cell.value).strip() for name, cell in document.fields.items()}
    for name in ("issue_date", "currency", "total"):
        if name not in printed:
            raise RefusalError(f"The bill lacks the {caption(name)}.")
    currency = lookups.currency(tryton, printed["currency"])
    header: Record = {
        "type": "in",
        "company": tryton.company,
        "party": supplier,
        "currency": currency["id"],
        "invoice_date": date.fromisoformat(printed["issue_date"]),
    }
    filled = tryton.call("account.invoice.on_change", header, ["type"])
    header |= {name: filled.get(name) for name in _FROM_PARTY}
    if not header["invoice_address"]:
        raise RefusalError("The supplier has no address in Tryton.")
    due = printed.get("due_date")
    header |= {"payment_term": None} if due else {}
    return {
        **header,
        **rows(tryton, payable, header, currency["rounding"]),
        "payment_term_date": date.fromisoformat(due) if due else None,
        "reference": printed.get("invoice_number"),
        "supplier_payment_reference": printed.get("payment_reference"),
        "comment": _comment(payable, printed),
    }


def _comment(payable: Payable, printed: Mapping[str, str]) -> str:
    remarks = {
        "iban_verified": str(payable.iban_verified).lower(),
        "pay_to_iban": payable.pay_to_iban,
    }
    remarks |= {name: printed.get(name) for name in _REMARKS}
    return "\n".join(f"{name}: {value}" for name, value in remarks.items() if value)
