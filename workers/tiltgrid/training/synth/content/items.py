"""What was sold."""

from dataclasses import dataclass
from datetime import date, timedelta
from decimal import ROUND_HALF_UP, Decimal
from typing import NamedTuple

from tiltgrid.training.synth.content.phrasebook import Phrasebook

ZERO, ONE = Decimal(0), Decimal(1)


def cents(amount: Decimal) -> Decimal:
    return amount.quantize(Decimal("0.01"), ROUND_HALF_UP)


class Trade(NamedTuple):
    """A line of business: the entries for its sellers, wares and units, and its range of prices."""

    sellers: str
    wares: str
    units: str
    cheapest: float
    dearest: float
    most_rows: int = 99


TRADES = {
    "goods": Trade("company", "goods", "piece", 1, 1500),
    "services": Trade("company", "service", "time_unit", 15, 4000),
    "subscription": Trade("company", "subscription", "period_unit", 2, 400, 5),
    "utility": Trade("utility", "utility_item", "meter_unit", 0.1, 45, 6),
    "hotel": Trade("hotel", "stay_item", "piece", 3, 260),
    "restaurant": Trade("restaurant", "dish", "piece", 1.5, 32),
    "shop": Trade("shop", "grocery", "piece", 0.3, 25),
    "fuel": Trade("station", "fuel", "litre", 1.1, 2.3, 1),
    "arrears": Trade("company", "open_item", "piece", 20, 5000, 5),
    "ticket": Trade("venue", "ticket", "piece", 1.5, 60, 2),
}


@dataclass(frozen=True, kw_only=True)
class Item:
    """`discount` and `rate` are percentages. An `extra` is a rebate, deposit or shipping row."""

    description: str
    code: str
    day: date
    quantity: Decimal
    unit: str
    price: Decimal
    discount: Decimal
    rate: Decimal
    extra: bool = False
    error: Decimal = ZERO

    @property
    def amount(self) -> Decimal:
        return cents(self.quantity * self.price * (100 - self.discount) / 100) + self.error


def make_items(
    book: Phrasebook, trade: str, count: int, rates: list[Decimal], issued: date
) -> tuple[Item, ...]:
    dice, kind = book.dice, TRADES[trade]
    count = min(count, kind.most_rows)
    code_form, unit = dice.choice(book.entries["code_form"]), book[kind.units]
    dearest = kind.dearest * float(book["price_level"])
    level = dice.spread(kind.cheapest, dearest)
    step = _price_step(book, trade)
    if step > level / 3:
        step = Decimal("0.01")
    discounted = trade in ("goods", "services") and dice.chance(0.14)
    single = dice.chance({"hotel": 0.7, "subscription": 0.7, "arrears": 1}.get(trade, 0.15))
    day = issued - timedelta(count if trade == "hotel" else 3 * count)
    items: list[Item] = []
    extra_at = dice.one(count - 1, dice.randint(1, count)) if count > 1 else None
    if trade in ("hotel", "arrears") or dice.chance(0.8):
        extra_at = None
    for index in range(count):
        price = dice.spread(max(level / 5, kind.cheapest), min(level * 5, dearest))
        priced = max(round(Decimal(price) / step), 1) * step
        quantity, description = ONE if single else _quantity(book, trade), book[kind.wares]
        extra = index == extra_at
        if extra:
            (description, priced), quantity = _extra_row(book, trade, items[0]), ONE
        elif index and dice.chance({"hotel": 0.5, "restaurant": 0.12}.get(trade, 0.02)):
            again = dice.choice([item for item in items if not item.extra])
            description, priced = again.description, again.price
        elif index and dice.chance(0.015):
            priced = ZERO
        day += timedelta(dice.randint(0, 1 if trade == "hotel" else 3))
        items.append(
            Item(
                description=description,
                code=dice.pattern(code_form),
                day=day,
                quantity=quantity,
                unit=unit if dice.chance(0.7) else book[kind.units],
                price=priced,
                discount=Decimal(dice.one(0, 0, 3, 5, 10, 15, 20)) * (discounted and not extra),
                rate=dice.choice(rates) if index and not extra else rates[0],
                extra=extra,
            )
        )
    return tuple(items)


def _price_step(book: Phrasebook, trade: str) -> Decimal:
    steps = {
        "services": ("5", "10", "1", "50", "0.5", "0.01"),
        "goods": ("0.01", "0.01", "0.01", "0.05", "1", "5"),
        "subscription": ("0.01", "1"),
        "utility": ("0.01", "0.0001"),
        "fuel": ("0.001",),
        "shop": ("0.01",),
        "arrears": ("0.01",),
    }
    return Decimal(book.dice.choice(steps.get(trade, ("0.1", "0.05", "0.5", "0.01"))))


def _quantity(book: Phrasebook, trade: str) -> Decimal:
    dice = book.dice
    if trade == "fuel":
        return Decimal(dice.randint(500, 7000)) / 100
    if trade == "shop" and dice.chance(0.11):
        return Decimal(dice.randint(100, 2500)) / 1000
    if trade == "services" and dice.chance(0.18):
        return Decimal(dice.randint(1, 160)) / 4
    if trade in ("goods", "services", "utility") and dice.chance(0.4):
        return Decimal(round(dice.spread(2, 3000 if trade == "utility" else dice.one(30, 30, 600))))
    return Decimal(dice.one(1, 1, 1, 1, 1, 2, 2, 2, 3, 4, 5))


def _extra_row(book: Phrasebook, trade: str, first: Item) -> tuple[str, Decimal]:
    """It is small beside the first row, so that sums stay positive."""
    share = cents(first.amount * book.dice.one(5, 10, 15, 20) / 100)
    if book.dice.chance(0.5):
        return book["discount_total"], -share
    return book["shipping_total" if trade in ("goods", "services") else "deposit"], share
