"""The ways in which a bill's tax lines can be meant."""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterator, Mapping
from decimal import Decimal

from tiltgrid.document.amounts import number_in
from tiltgrid.document.extraction import Cells, Document
from tiltgrid.erp.booking.entries import ZERO, Levy, added
from tiltgrid.extraction import sums

# The printed tax lines by the rate that an item bears.
Schedule = Mapping[Decimal, tuple[Levy, ...]]

# From this base on, a tax in cents fixes its rate to so many decimals.
_LEAST_BASE = {0: 20, 1: 200, 2: 2000}


def schedules(document: Document, known: Collection[Decimal]) -> Iterator[Schedule]:
    """The plainest first. `known` are rates that may be taken where the bill prints none."""
    levies = [_levy(row, known) for row in document.tax_lines]
    if not levies or None in levies:
        yield {}
        yield from ({rate: ()} for rate in _implied(document, known))
        return
    printed = [levy for levy in levies if levy]
    side_by_side = defaultdict(list)
    for levy in printed:
        side_by_side[levy.rate].append(levy)
    yield {rate: (_merged(same),) for rate, same in side_by_side.items()}
    # Central and state tax, or VAT and a withholding, lie on one base and add up to one rate.
    signed = [_signed(levy) for levy in printed]
    keys: tuple[Callable[[Levy], Hashable], ...] = (lambda x: x.base, lambda x: x.rate, lambda _: 0)
    for key in keys:
        stacks = defaultdict(list)
        for levy in signed:
            stacks[key(levy)].append(levy)
        if len(stacks) < len(printed):
            yield {added(levy.rate for levy in stack): tuple(stack) for stack in stacks.values()}


def _levy(row: Cells, known: Collection[Decimal]) -> Levy | None:
    rate, base, amount = (number_in(row, name) for name in ("rate", "base", "amount"))
    if rate is None and amount is not None:
        rate = _rate(base or ZERO, amount, known, single=True)
    return None if rate is None else Levy(rate, base, amount)


def _merged(same: list[Levy]) -> Levy:
    bases, amounts = [levy.base for levy in same], [levy.amount for levy in same]
    base, amount = (None if None in column else added(column) for column in (bases, amounts))
    return Levy(same[0].rate, base, amount)


def _signed(levy: Levy) -> Levy:
    """A withholding prints its minus before the rate or before the amount."""
    if levy.rate < 0 or (levy.amount or 0) * (levy.base or 1) < 0:
        return Levy(-abs(levy.rate), levy.base, levy.amount and -abs(levy.amount))
    return levy


def _implied(document: Document, known: Collection[Decimal]) -> Iterator[Decimal]:
    """The single rate that the bill's tax and net give."""
    fields = document.fields
    yield from (rate for row in document.tax_lines if (rate := number_in(row, "rate")))
    tax = number_in(fields, "tax_total") or added(
        number_in(r, "amount") for r in document.tax_lines
    )
    net = Decimal(fields["total"].value) - tax
    untaxed = [number_in(fields, name) for name in ("rounding", "tip", "shipping_total")]
    for count in range(len(untaxed) + 1):
        if rate := _rate(
            net - added(untaxed[:count]), tax, known, single=len(document.line_items) == 1
        ):
            yield rate


def _rate(
    base: Decimal, amount: Decimal, known: Collection[Decimal], single: bool
) -> Decimal | None:
    """Unless the base surely has a `single` rate, a round quotient may be a blend of two."""
    if not (base and amount):
        return None if amount else ZERO
    exact = amount / base * 100
    plain = [round(exact, places) for places, least in _LEAST_BASE.items() if abs(base) >= least]
    for candidates in (known, *([rate] for rate in plain if single)):
        fitting = [rate for rate in candidates if sums.agree(base * rate / 100, amount)]
        if len(fitting) == 1:
            return fitting[0]
    return None
