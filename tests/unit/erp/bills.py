"""Bills as a reader of paper gives them."""

from uuid import uuid4

from tiltgrid.document.extraction import Cell, Document
from tiltgrid.erp.payable import Payable

IBAN = "DE89370400440532013000"
HEADER = {
    "invoice_number": "R-1001",
    "issue_date": "2026-03-04",
    "currency": "EUR",
    "seller_name": "Quillfeather Supplies GmbH",
    "seller_address": "Lindenstraße 12 50674 Köln",
    "seller_tax_id": "DE136695976",
    "buyer_name": "Harbour Books GmbH",
    "buyer_address": "Am Kai 1 20457 Hamburg",
}


def cells(values):
    return {
        name: Cell(value=value, text=value, confidence=1.0, origin="bertgrid")
        for name, value in values.items()
        if value is not None
    }


def row(amount, rate=None, quantity=None, price=None, **more):
    values = {"amount": amount, "tax_rate": rate, "quantity": quantity, "unit_price": price}
    return {"description": "Paper"} | values | more


def bill(total, tax, rows, taxes=(), type="invoice", revision=1, **fields):
    """Each of `taxes` is a rate, a base and an amount."""
    return Document(
        type=type,
        revision=revision,
        fields=cells(HEADER | {"total": total, "tax_total": tax} | fields),
        tax_lines=tuple(
            cells(dict(zip(("rate", "base", "amount"), t, strict=True))) for t in taxes
        ),
        line_items=tuple(map(cells, rows)),
    )


def plain(**changes):
    rows = [row("100.00", "19", "2", "50.00")]
    return bill("119.00", "19.00", rows, [("19", "100.00", "19.00")], **changes)


def payable(document, **booking):
    return Payable(document=document, job_id=uuid4(), source="inbox/bill.pdf", **booking)


TWO_RATES = [row("100.00", "19"), row("50.00", "7")]
# The ways in which bills add up, by name. Each can be booked row by row.
KINDS = {
    "plain": plain(),
    "credit note": plain(type="credit_note", credited_invoice="R-1", due_date="2026-04-01"),
    "rate only in the tax line": bill("119.00", "19.00", [row("100.00")], [("19", None, "19.00")]),
    "rate by arithmetic": bill("119.00", "19.00", [row("60.00"), row("40.00")]),
    "two rates": bill(
        "172.50", "22.50", TWO_RATES, [("19", "100.00", "19.00"), ("7", "50.00", "3.50")]
    ),
    "two rates, no tax lines": bill("172.50", "22.50", TWO_RATES),
    "prices with tax": bill(
        "29.97", "4.79", [row("9.99", None, "1", "9.99")] * 3, [("19", "25.18", "4.79")]
    ),
    "tax rounded by line": bill("3.69", "0.60", [row("1.03", "19")] * 3),
    "rows a cent short": bill("119.00", "19.00", [row("33.33", "19")] * 3, net_total="100.00"),
    "discount and shipping": bill(
        "113.05", "18.05", [row("100.00", "19")], discount_total="-10.00", shipping_total="5.00"
    ),
    "shipping among the rows": bill(
        "124.95", "19.95", [row("100.00", "19"), row("5.00", "19")], shipping_total="5.00"
    ),
    "shipping after tax": bill("124.00", "19.00", [row("100.00", "19")], shipping_total="5.00"),
    "discount over two rates": bill("155.25", "20.25", TWO_RATES, discount_total="15.00"),
    "tip": bill("129.00", "19.00", [row("119.00", "19")], tip="10.00"),
    "cash rounding": bill("11.95", "1.91", [row("10.03", "19")], rounding="0.01"),
    "prepaid": plain(prepaid="-19.00", amount_due="100.00"),
    "returned goods": bill(
        "95.20", "15.20", [row("100.00", "19"), row("-20.00", "19", "1", "-20.00")]
    ),
    "line discount": bill("107.10", "17.10", [row("90.00", "19", "2", "50.00", discount="10")]),
    "odd quantities": bill(
        "130.83", "20.89", [row("9.94", "19", "0.123456", "80.5143"), row("100.00", "19", "3")]
    ),
    "reverse charge": bill("100.00", "0.00", [row("100.00")], buyer_tax_id="FR40303265045"),
    "no cents": bill("1469", "235", [row("1234", "19")], currency="JPY"),
}
