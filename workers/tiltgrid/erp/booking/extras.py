"""What stands below a bill's rows, and the tax rates that it can fall under."""

from collections.abc import Iterator, Mapping, Sequence
from decimal import ROUND_HALF_UP, Decimal
from itertools import accumulate, pairwise, product

from tiltgrid.document.extraction import Cells
from tiltgrid.erp.booking.entries import ZERO, Item, ItemKind, added

_FIELDS: dict[ItemKind, str] = {
    "discount": "discount_total",
    "shipping": "shipping_total",
    "tip": "tip",
}


def printed(fields: Cells) -> dict[ItemKind, Decimal]:
    """Signed as they add to the total. Paper prints a discount with or without a minus."""
    found = {kind: Decimal(fields[name].value) for kind, name in _FIELDS.items() if name in fields}
    if "discount" in found:
        stated = fields["discount_total"].origin == "xml"
        found["discount"] = -found["discount"] if stated else -abs(found["discount"])
    return {kind: amount for kind, amount in found.items() if amount}


def placements(
    extras: Mapping[ItemKind, Decimal],
    rows: Mapping[Decimal, Decimal],
    bases: Mapping[Decimal, Decimal],
    step: Decimal,
) -> Iterator[list[Item]]:
    """`rows` and `bases` are by rate: the rows' sums, and what the tax lines want them to be."""
    options = (_options(kind, amount, rows, step) for kind, amount in extras.items())
    for choice in product(*options):
        yield [item for items in choice for item in items]
    if bases.keys() == rows.keys() and extras and "tip" not in extras:
        yield _by_bases(extras, {rate: bases[rate] - rows[rate] for rate in rows})


def _options(
    kind: ItemKind, amount: Decimal, rows: Mapping[Decimal, Decimal], step: Decimal
) -> list[list[Item]]:
    rates = sorted({*rows, ZERO}, key=lambda rate: (rate not in rows, -abs(rows.get(rate, ZERO))))
    options = [[Item(kind, rate, amount)] for rate in rates]
    if len(rows) > 1 and (whole := added(rows.values())):
        shares = scaled(list(rows.values()), amount / whole, step)
        options.append([Item(kind, *share) for share in zip(rows, shares, strict=True) if share[1]])
    return options


def _by_bases(extras: Mapping[ItemKind, Decimal], gaps: Mapping[Decimal, Decimal]) -> list[Item]:
    """Each rate's gap is filled. What cancels out within a rate changes no base, so any will do."""
    items = []
    for kind, amount in extras.items():
        shares = {rate: gap for rate, gap in gaps.items() if gap * amount > 0}
        rest = amount - added(shares.values())
        shares[max(gaps)] = shares.get(max(gaps), ZERO) + rest
        items += [Item(kind, rate, share) for rate, share in shares.items() if share]
    return items


def rounded(amount: Decimal, step: Decimal) -> Decimal:
    return amount.quantize(step, ROUND_HALF_UP)


def scaled(amounts: Sequence[Decimal], factor: Decimal, step: Decimal) -> list[Decimal]:
    """Rounded so that the parts add up to the scaled sum."""
    marks = (rounded(mark * factor, step) for mark in accumulate(amounts, initial=ZERO))
    return [end - start for start, end in pairwise(marks)]
