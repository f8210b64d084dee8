"""The arithmetic that a bill must satisfy, after EN 16931's rules BR-CO-10 to BR-CO-17."""

from collections.abc import Iterable
from decimal import Decimal

from tiltgrid.document.amounts import number_in
from tiltgrid.document.extraction import Cells

_CENT = Decimal("0.01")
_ZERO = Decimal(0)


def agree(a: Decimal, b: Decimal, roundings: int = 1) -> bool:
    """Equal but for half a cent from each rounding, and at least a cent."""
    return abs(a - b) <= _CENT * max(roundings, 2) / 2


def is_product(quantity: Decimal, price: Decimal, amount: Decimal) -> bool:
    """The printed price may itself be rounded."""
    slack = min(abs(quantity) * _CENT / 2, abs(amount) / 200)
    return abs(abs(quantity * price) - abs(amount)) <= _CENT + slack


def is_tax(rate: Decimal, base: Decimal, amount: Decimal, roundings: int = 4) -> bool:
    """The base may include the tax, and a currency without cents rounds to whole units."""
    whole = amount == amount.to_integral() and abs(amount) >= 100
    return any(
        abs(tax - abs(amount)) < 1 if whole else agree(tax, abs(amount), roundings)
        for tax in (abs(base) * rate / 100, abs(base) * rate / (100 + abs(rate)))
    )


def total_holds(net: Decimal, tax: Decimal, total: Decimal, fields: Cells) -> bool:
    """Shipping, a tip or cash rounding may be added after the tax, and a withheld tax taken off."""
    return any(agree(net + tax + extra, total) for extra in _after_tax(fields))


def due_holds(total: Decimal, due: Decimal, fields: Cells) -> bool:
    """A bill that is paid may print its payment, and the total as what was due."""
    parts = [number_in(fields, name) for name in ("tip", "rounding")]
    parts += [_deducted(fields, name) for name in ("prepaid", "withheld_tax")]
    return any(agree(total + change, due) for change in _subset_sums(parts))


def totals_from_rows(rows: Decimal, tax: Decimal, fields: Cells) -> set[Decimal]:
    """What the total may be, as rows are priced with or without tax."""
    return {rows + extra + added for extra in _beside_rows(fields) for added in (tax, _ZERO)}


def row_sum_targets(
    net: Decimal | None, tax: Decimal, total: Decimal | None, fields: Cells
) -> list[Decimal]:
    """What the rows may add up to."""
    ends = [] if net is None else [net]
    ends += [] if total is None else [total, total - tax]
    return sorted({end - extra for end in ends for extra in _beside_rows(fields)})


def _deducted(fields: Cells, name: str) -> Decimal:
    return -abs(number_in(fields, name) or _ZERO)


def _after_tax(fields: Cells) -> set[Decimal]:
    added = [number_in(fields, name) for name in ("shipping_total", "tip", "rounding")]
    return _subset_sums([*added, _deducted(fields, "withheld_tax")])


def _beside_rows(fields: Cells) -> set[Decimal]:
    """Each of these may be a row of its own or stand below the rows."""
    discounts = (_deducted(fields, "discount_total"), _ZERO)
    return {extra + discount for extra in _after_tax(fields) for discount in discounts}


def _subset_sums(parts: Iterable[Decimal | None]) -> set[Decimal]:
    found = {_ZERO}
    for part in filter(None, parts):
        found |= {one + part for one in found}
    return found
