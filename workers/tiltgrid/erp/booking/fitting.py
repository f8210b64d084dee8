"""Finds the reading of a bill's rows under which its printed taxes and total come out."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import compress, product
from typing import TypeVar

from tiltgrid.document.amounts import number_in
from tiltgrid.document.extraction import Cells, Document
from tiltgrid.erp.booking import extras, rates
from tiltgrid.erp.booking.entries import ZERO, Booking, Item, ItemKind, Tax, UnbookableError, added
from tiltgrid.erp.booking.rates import Schedule
from tiltgrid.extraction import sums
from tiltgrid.extraction.values import currencies

K = TypeVar("K")

_MOST_RATES = 8


@dataclass(frozen=True, kw_only=True)
class _Reading:
    """`default` is the rate of a row that prints none. `error` is in money."""

    error: Decimal
    inclusive: bool
    default: Decimal
    below: list[Item]
    taxes: dict[Decimal, Decimal]
    schedule: Schedule
    rounding: Decimal


def fitted(document: Document, known_rates: Collection[Decimal]) -> Booking:
    bill = _Bill(document)
    readings = (
        reading
        for schedule in rates.schedules(document, known_rates)
        for reading in bill.readings(schedule)
    )
    if best := min(readings, key=lambda reading: reading.error, default=None):
        return bill.booking(best)
    raise UnbookableError(bill.lack())


class _Bill:
    def __init__(self, document: Document) -> None:
        self.fields, self.rows = document.fields, document.line_items
        self.total = Decimal(self.fields["total"].value)
        places = (
            currencies.decimals(self.fields["currency"].value) if "currency" in self.fields else 2
        )
        self.step = Decimal(10) ** -(places if places or self.total % 1 == 0 else 2)
        self.amounts = [self._amount(row, number) for number, row in enumerate(self.rows, 1)]
        self.rates = [number_in(row, "tax_rate") for row in self.rows]
        self.by_rate = _sums(zip(self.rates, self.amounts, strict=True))
        self.extras = extras.printed(self.fields)
        listed = [number_in(row, "amount") for row in document.tax_lines]
        stated = [number_in(self.fields, "tax_total"), added(listed) if any(listed) else None]
        self.tax_totals = [tax for tax in dict.fromkeys(stated) if tax is not None]

    def readings(self, schedule: Schedule) -> Iterator[_Reading]:
        named = {rate: ZERO for rate in (*schedule, *self.by_rate) if rate is not None}
        if len(named) > _MOST_RATES:
            raise UnbookableError(f"at most {_MOST_RATES} tax rates")
        for default in dict.fromkeys([*named, ZERO]) if None in self.by_rate else [ZERO]:
            moved = ((default if rate is None else rate, a) for rate, a in self.by_rate.items())
            rows = named | _sums(moved)
            for inclusive, used, rounding, tax in self._totals():
                bases = _bases(schedule, inclusive)
                for below in extras.placements(used, rows, bases, self.step):
                    priced = _sums([*rows.items(), *((item.rate, item.amount) for item in below)])
                    taxes, error = self._taxes(priced, schedule, inclusive, tax)
                    due = added(priced.values()) + (0 if inclusive else added(taxes.values()))
                    rest = self.total - rounding - due
                    if error is None or not sums.agree(rest, ZERO, len(self.rows)):
                        continue
                    main = max(priced, key=lambda rate: abs(priced[rate]))
                    off = added(min(abs(priced[r] - bases[r]), Decimal(1)) for r in bases)
                    yield _Reading(
                        error=abs(rest) + error + off,
                        inclusive=inclusive,
                        default=default,
                        below=below + [Item("difference", main, rest)] * bool(rest),
                        taxes=taxes,
                        schedule=schedule,
                        rounding=rounding,
                    )

    def booking(self, reading: _Reading) -> Booking:
        items = [
            Item("line", reading.default if rate is None else rate, amount, row)
            for rate, amount, row in zip(self.rates, self.amounts, self.rows, strict=True)
        ] + reading.below
        taxes = []
        for rate, tax in reading.taxes.items():
            places = [index for index, item in enumerate(items) if item.rate == rate]
            amounts = [items[index].amount for index in places]
            if reading.inclusive and tax and (gross := added(amounts)):
                amounts = extras.scaled(amounts, (gross - tax) / gross, self.step)
            for index, amount in zip(places, amounts, strict=True):
                items[index] = replace(items[index], amount=amount)
            if places:
                taxes.append(Tax(rate, added(amounts), tax, reading.schedule.get(rate, ())))
        booking = Booking(tuple(items), tuple(taxes), reading.rounding)
        if booking.net + booking.tax + booking.rounding != self.total:
            raise UnbookableError(self.lack())
        return booking

    def lack(self) -> str:
        rows, tax = added(self.amounts), next(iter(self.tax_totals), ZERO)
        totals = sums.totals_from_rows(rows, tax, self.fields)
        if not any(sums.agree(total, self.total, len(self.rows)) for total in totals):
            return f"lines that add up to its total of {self.total}; they come to {rows}"
        return f"a tax rate for each line by which its tax comes to {tax}"

    def _amount(self, row: Cells, number: int) -> Decimal:
        amount, quantity, price = (number_in(row, n) for n in ("amount", "quantity", "unit_price"))
        if amount is not None:
            return amount
        if price is None:
            raise UnbookableError(f"an amount in line {number}")
        return extras.rounded((1 if quantity is None else quantity) * price, self.step)

    def _totals(self) -> Iterator[tuple[bool, dict[ItemKind, Decimal], Decimal, Decimal | None]]:
        """Whether the rows hold their tax, and what is added to them: extras, rounding and tax.

        An extra that is left out is a row already, or no part of the total.
        """
        roundings = dict.fromkeys([ZERO, number_in(self.fields, "rounding") or ZERO])
        taxes: list[Decimal | None] = [*self.tax_totals] or [None]
        rows = added(self.by_rate.values())
        for chosen in product((True, False), repeat=len(self.extras)):
            used = dict(compress(self.extras.items(), chosen))
            for inclusive, rounding, tax in product((False, True), roundings, taxes):
                total = rows + added(used.values()) + rounding + added([None if inclusive else tax])
                if tax is None or sums.agree(total, self.total, len(self.rows)):
                    yield inclusive, used, rounding, tax

    def _taxes(
        self,
        priced: Mapping[Decimal, Decimal],
        schedule: Schedule,
        inclusive: bool,
        total: Decimal | None,
    ) -> tuple[dict[Decimal, Decimal], Decimal | None]:
        """The tax at each rate, as printed where it is, and its error unless that is too large."""
        exact = {
            rate: amount * rate / ((100 + rate if inclusive else 0) or 100)
            for rate, amount in priced.items()
        }
        taxes = {rate: extras.rounded(tax, self.step) for rate, tax in exact.items()}
        for rate, levies in schedule.items():
            if levies and all(levy.amount is not None for levy in levies):
                taxes[rate] = added(levy.amount for levy in levies)
        if total is not None:
            taxes[max(taxes, key=lambda rate: (abs(exact[rate]), rate))] += total - added(
                taxes.values()
            )
        errors = [abs(taxes[rate] - exact[rate]) for rate in taxes]
        # Tax may have been rounded line by line. EN 16931 allows less than one unit.
        slack = min(self.step * max(len(self.rows), 4) / 2, Decimal("0.99"))
        fits = max(errors) <= slack and not taxes.get(ZERO)
        return taxes, added(errors) if fits else None


def _bases(schedule: Schedule, inclusive: bool) -> dict[Decimal, Decimal]:
    return {
        rate: base + (added(levy.amount for levy in levies) if inclusive else 0)
        for rate, levies in schedule.items()
        if levies and (base := levies[0].base) is not None
    }


def _sums(pairs: Iterable[tuple[K, Decimal]]) -> dict[K, Decimal]:
    found: dict[K, Decimal] = defaultdict(Decimal)
    for key, amount in pairs:
        found[key] += amount
    return dict(found)
