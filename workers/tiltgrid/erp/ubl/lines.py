"""An invoice line. Its amount is fixed; quantity and price stay as printed where they fit it."""

import tomllib
from dataclasses import dataclass
from decimal import Decimal
from functools import cache
from importlib.resources import files

from tiltgrid.document.amounts import number_in
from tiltgrid.erp.booking import Item
from tiltgrid.erp.ubl.categories import Categories
from tiltgrid.erp.ubl.nodes import Node, group, leaf, money
from tiltgrid.extraction import sums
from tiltgrid.extraction.values.locales import fold

_ONE = Decimal(1)
_ANY_UNIT, _OWN_UNIT = "C62", "ZZ"


@dataclass(frozen=True)
class _Pricing:
    """`price` is never negative, and is that of `per` units."""

    quantity: Decimal
    price: Decimal
    allowance: Decimal | None = None
    per: Decimal | None = None


@cache
def units() -> dict[str, str]:
    table = tomllib.loads((files(__package__) / "units.toml").read_text("utf-8"))
    return {
        word: code for code in table for word in (code.lower(), *table[code].split(",")) if word
    }


def line(item: Item, number: int, credit: bool, currency: str, categories: Categories) -> Node:
    printed_unit = item.text("unit")
    unit = units().get(fold(printed_unit).rstrip("."), _OWN_UNIT) if printed_unit else _ANY_UNIT
    pricing = _as_printed(item)
    changed = ["quantity", "unit_price", "discount", "amount"] if pricing is None else []
    changed += ["unit"] if unit == _OWN_UNIT else []
    note = ", ".join(f"{n.replace('_', ' ')} {item.text(n)}" for n in changed if item.text(n))
    pricing = pricing or _from_amount(item)
    return group(
        "CreditNoteLine" if credit else "InvoiceLine",
        leaf("ID", str(number)),
        leaf("Note", note and f"Printed: {note}"),
        leaf("CreditedQuantity" if credit else "InvoicedQuantity", pricing.quantity, unitCode=unit),
        money("LineExtensionAmount", item.amount, currency),
        adjustment("Discount" if off > 0 else "Surcharge", -off, currency)
        if (off := pricing.allowance)
        else None,
        group(
            "Item",
            leaf("Name", item.title),
            group("SellersItemIdentification", leaf("ID", item.text("product_code"))),
            categories.node("ClassifiedTaxCategory", item.rate),
        ),
        group(
            "Price",
            money("PriceAmount", pricing.price, currency),
            leaf("BaseQuantity", pricing.per, unitCode=unit),
        ),
    )


def adjustment(reason: str, amount: Decimal, currency: str, category: Node = None) -> Node:
    """A charge, or below 0 an allowance."""
    return group(
        "AllowanceCharge",
        leaf("ChargeIndicator", "true" if amount > 0 else "false"),
        leaf("AllowanceChargeReason", reason),
        money("Amount", abs(amount), currency),
        category,
    )


def _as_printed(item: Item) -> _Pricing | None:
    quantity, price, discount, amount = (
        number_in(item.cells, name) for name in ("quantity", "unit_price", "discount", "amount")
    )
    if amount not in (None, item.amount):
        return None
    if price is None:
        return _from_amount(item) if quantity != 0 and not discount else None
    stated = item.cells["unit_price"].origin == "xml" and not (discount or 0) * 100 % 1
    if quantity is not None and stated:
        return _Pricing(-quantity if price < 0 else quantity, abs(price), discount)
    quantity = _signed(_ONE if quantity is None else quantity, item.amount)
    if discount:
        return _Pricing(quantity, abs(price), round(quantity * abs(price), 2) - item.amount)
    return _Pricing(quantity, abs(price)) if sums.is_product(quantity, price, item.amount) else None


def _from_amount(item: Item) -> _Pricing:
    """Where the price of one unit would have to be rounded, that of all units is given."""
    quantity = _signed(number_in(item.cells, "quantity") or _ONE, item.amount)
    price = abs(item.amount / quantity)
    if price * 10**6 % 1:
        return _Pricing(quantity, abs(item.amount), per=abs(quantity))
    return _Pricing(quantity, price)


def _signed(quantity: Decimal, amount: Decimal) -> Decimal:
    return quantity.copy_sign(amount) if amount else quantity
