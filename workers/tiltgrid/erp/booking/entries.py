"""The parts of a booking."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Literal, NamedTuple

from tiltgrid.document.errors import InputError
from tiltgrid.document.extraction import Cells

ZERO = Decimal(0)
ItemKind = Literal["line", "discount", "shipping", "tip", "difference"]

_TITLES = {
    "discount": "Discount",
    "shipping": "Shipping and other charges",
    "tip": "Tip",
    "difference": "Rounding difference",
}


class UnbookableError(InputError):
    """The message completes the sentence "The bill lacks …"."""

    code = "unbookable"


@dataclass(frozen=True)
class Item:
    """`amount` is without tax. A `difference` is the cents by which rounded rows miss their sum."""

    kind: ItemKind
    rate: Decimal
    amount: Decimal
    cells: Cells = field(default_factory=dict)

    def text(self, name: str) -> str:
        return self.cells[name].value.strip() if name in self.cells else ""

    @property
    def title(self) -> str:
        return self.text("description") or self.text("product_code") or _TITLES.get(self.kind, "")


class Levy(NamedTuple):
    """One printed tax line."""

    rate: Decimal
    base: Decimal | None
    amount: Decimal | None


@dataclass(frozen=True)
class Tax:
    """`levies` are those that make up `rate`, where several lie on one base."""

    rate: Decimal
    base: Decimal
    amount: Decimal
    levies: tuple[Levy, ...] = ()


@dataclass(frozen=True)
class Booking:
    """The printed total is net + tax + rounding - withheld."""

    items: tuple[Item, ...]
    taxes: tuple[Tax, ...]
    rounding: Decimal
    withheld: Decimal = ZERO

    @property
    def net(self) -> Decimal:
        return added(item.amount for item in self.items)

    @property
    def tax(self) -> Decimal:
        return added(tax.amount for tax in self.taxes)


def added(amounts: Iterable[Decimal | None]) -> Decimal:
    return sum(filter(None, amounts), ZERO)
