"""A bill's arithmetic."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

from tiltgrid.training.synth.content.items import ZERO, Item, cents


class TaxLine(NamedTuple):
    name: str
    rate: Decimal
    base: Decimal
    amount: Decimal


@dataclass(frozen=True, kw_only=True)
class Sums:
    """With `inclusive`, the items, discount and shipping are priced with their tax."""

    inclusive: bool
    subtotal: Decimal
    discount: Decimal
    shipping: Decimal
    taxes: tuple[TaxLine, ...]
    net: Decimal
    tax: Decimal
    rounding: Decimal
    tip: Decimal
    error: Decimal = ZERO

    @property
    def total(self) -> Decimal:
        return self.net + self.tax + self.rounding + self.tip + self.error


def add_up(
    items: Sequence[Item],
    levies: Sequence[tuple[str, Decimal]],
    *,
    inclusive: bool,
    discount: Decimal = ZERO,
    shipping: Decimal = ZERO,
    tip: Decimal = ZERO,
    coin: Decimal | None = None,
) -> Sums:
    """`levies` names the taxes and their shares of an item's rate; `coin` rounds the total."""
    by_rate: dict[Decimal, Decimal] = defaultdict(Decimal)
    for item in items:
        by_rate[item.rate] += item.amount
    by_rate[items[0].rate] += shipping - discount
    taxes, net = [], ZERO
    for rate, priced in by_rate.items():
        exact = priced * 100 / (100 + rate) if inclusive else priced
        rates = [(name, round(rate * share, 3)) for name, share in levies]
        amounts = [cents(exact * part / 100) for _, part in rates]
        base = priced - sum(amounts) if inclusive else priced
        net += base
        taxes += [TaxLine(n, r, base, a) for (n, r), a in zip(rates, amounts, strict=True)]
    tax = sum((line.amount for line in taxes), ZERO)
    return Sums(
        inclusive=inclusive,
        subtotal=sum((item.amount for item in items), ZERO),
        discount=discount,
        shipping=shipping,
        taxes=tuple(taxes),
        net=net,
        tax=tax,
        rounding=round((net + tax + tip) / coin) * coin - net - tax - tip if coin else ZERO,
        tip=tip,
    )
