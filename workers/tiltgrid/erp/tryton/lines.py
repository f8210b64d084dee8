"""An item as an invoice line. Tryton works out a line's amount from its quantity and price."""

from decimal import Decimal

from tiltgrid.document.amounts import number_in
from tiltgrid.document.plain_text import printable
from tiltgrid.erp.booking import Item
from tiltgrid.erp.tryton.rpc import Record, RefusalError

_PRICE_PLACES = 4
_ONE = Decimal(1)


def line_values(item: Item, sign: int, step: Decimal) -> Record:
    """What Tryton's numbers cannot hold is booked as one lot, and spelled out in the text."""
    if item.amount % step:
        raise RefusalError(f"Tryton would round {item.amount} to a multiple of {step}.")
    quantity, price = (number_in(item.cells, name) for name in ("quantity", "unit_price"))
    count, each = _factors(quantity or _ONE, price, item.amount, step)
    described = [item.title]
    if item.text("product_code") not in ("", item.title):
        described.append(f"[{item.text('product_code')}]")
    if (quantity is not None and abs(quantity) != abs(count)) or (price and abs(price) != each):
        parts = [item.text("quantity"), item.text("unit"), f"× {price}" if price else ""]
        described.append(f"(printed: {' '.join(filter(None, parts))})")
    return {
        "type": "line",
        "description": printable(" ".join(described)).strip(),
        "quantity": float(sign * count),
        "unit_price": each,
    }


def _factors(
    quantity: Decimal, price: Decimal | None, amount: Decimal, step: Decimal
) -> tuple[Decimal, Decimal]:
    quantity = quantity.copy_sign(amount)
    # The quantity travels as a float.
    if Decimal(repr(float(quantity))) == quantity:
        for each in (abs(price or amount), abs(amount / quantity)):
            if each * 10**_PRICE_PLACES % 1 == 0 and abs(quantity * each - amount) < step / 2:
                return quantity, each.quantize(Decimal(10) ** -_PRICE_PLACES)
    return _ONE.copy_sign(amount), abs(amount)
