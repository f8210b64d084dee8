"""A bill against the purchase order that it names."""

from collections.abc import Iterator
from decimal import Decimal

from sqlalchemy.orm import Session

from tiltgrid.document.amounts import written
from tiltgrid.document.extraction import Document, Reason
from tiltgrid.extraction import sums
from tiltgrid.payables import master_data, order_usage
from tiltgrid.payables.master_files.records import Order
from tiltgrid.payables.order_lines import OpenLines
from tiltgrid.payables.policy import Policy

CODE = "order_mismatch"


def mismatches(
    session: Session, document: Document, vendor_id: str | None, policy: Policy
) -> Iterator[Reason]:
    if not (named := document.fields.get("purchase_order")):
        return
    found = master_data.find(session, Order, [master_data.by_number(named.value)])
    # `PO-1.1` and `PO-11` have one key.
    order = min(found, key=lambda one: one.number != named.value, default=None)
    if order is None:
        yield Reason(CODE, f"{named.value} is not an open order.")
        return
    currency = document.fields.get("currency")
    if vendor_id and vendor_id != order.vendor_id:
        faults = [f"it went to the vendor {order.vendor_id}, not to {vendor_id}"]
    elif currency and order.currency and currency.value != order.currency:
        faults = [f"it is in {order.currency}, not in {currency.value}"]
    elif order.lines and document.type != "credit_note":
        faults = list(_overruns(session, document, order, policy))
    else:
        faults = []
    yield from (Reason(CODE, f"Order {order.number}: {fault}.") for fault in faults)


def _overruns(session: Session, document: Document, order: Order, policy: Policy) -> Iterator[str]:
    used_net, used_lines = order_usage.used(session, document, order.vendor_id)
    open_lines = OpenLines(order.lines, policy)
    for billed in used_lines:
        open_lines.take(billed)
    faults = [
        f"on line {number}, {fault}"
        for number, billed in enumerate(order_usage.lines_of(document), 1)
        for fault in open_lines.take(billed)
    ]
    yield from faults
    # This also finds charges beside the lines, and bills that have none.
    worth = sum((line.quantity * line.unit_price for line in order.lines), Decimal(0))
    for percent in (policy.price_tolerance_percent, policy.quantity_tolerance_percent):
        worth *= 1 + percent / 100
    net, left = order_usage.net_of(document.fields), max(worth - used_net, Decimal(0))
    if not faults and net > left and not sums.agree(net, left, len(order.lines) + len(used_lines)):
        yield f"the net amount is {written(net)}, but {written(round(left, 2))} is left to bill"
