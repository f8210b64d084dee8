"""The joint reading of net, tax, total and rows: the network's odds, plus the sums that hold."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import product
from typing import NamedTuple

import numpy as np

from tiltgrid.document.amounts import column_sum, number_in, written
from tiltgrid.document.extraction import Cell, Cells
from tiltgrid.document.fields import Kind
from tiltgrid.extraction import sums
from tiltgrid.extraction.decoding import adjustments, taxes
from tiltgrid.extraction.decoding.candidates import candidates
from tiltgrid.extraction.decoding.evidence import Candidate, Evidence
from tiltgrid.extraction.decoding.row_amounts import Selection, selections

NAMES = ("net_total", "tax_total", "total")
_ABSENT = {"net_total": -2.0, "tax_total": -2.0, "total": -8.0}
_OUTSIDE_NET = ("tip", "rounding", "withheld_tax")
_MOST_CANDIDATES = 6
# Log odds for each sum that holds, since wrong figures seldom add up by chance.
_TOTAL_HOLDS = 4.0
_TOTAL_FAILS = 1.5  # small, so that a bill which is plainly wrong is read as printed, and held
_ROWS_HOLD = 4.5
_TAX_LINES_HOLD = 1.5
_EACH_TAX_LINE = 0.1  # lines alike count as one unless a sum needs both
_DUE_HOLDS = 1.0
_ABSURD = 4.0
_BORNE_OUT = 0.995


@dataclass(frozen=True)
class _Reading:
    chosen: Mapping[str, Candidate]
    rows: Selection
    tax_lines: tuple[Cells, ...]
    odds: float
    confirmed: frozenset[str]  # the fields that take part in a sum that holds


class Totals(NamedTuple):
    cells: dict[str, Cell]
    total: Candidate | None
    row_amounts: Sequence[Candidate]
    tax_lines: tuple[Cells, ...]


def totals(evidence: Evidence, others: Cells) -> Totals:
    """`others` are the likeliest adjustments. The result has those that the sums bear out."""
    row_sums = selections(evidence)
    found = _totals(evidence, others, row_sums)
    odds = {total: rows.odds for total, rows in row_sums.items() if rows.amounts}
    mended = adjustments.mended(evidence, others, found.cells, odds)
    if mended != others:
        found = _totals(evidence, mended, row_sums)
    return found._replace(cells={**mended, **found.cells})


def _totals(evidence: Evidence, others: Cells, row_sums: Mapping[Decimal, Selection]) -> Totals:
    options = [[None, *candidates(evidence, n, Kind.AMOUNT)[:_MOST_CANDIDATES]] for n in NAMES]
    readings = [
        _weigh({n: c for n, c in zip(NAMES, chosen, strict=True) if c}, others, tax_lines, row_sums)
        for tax_lines in taxes.readings(evidence)
        for chosen in product(*options)
    ]
    best = max(readings, key=lambda reading: reading.odds)
    weights = np.exp([reading.odds - best.odds for reading in readings])
    cells = {}
    for name, candidate in best.chosen.items():
        agreeing = weights[[reading.chosen.get(name) is candidate for reading in readings]]
        read = replace(candidate, clarity=1.0) if name in best.confirmed else candidate
        cells[name] = evidence.cell(read, float(agreeing.sum() / weights.sum()))
    cells |= dict(_derived(cells, others, best.tax_lines))
    return Totals(cells, best.chosen.get("total"), best.rows.amounts, best.tax_lines)


def _weigh(
    chosen: Mapping[str, Candidate],
    others: Cells,
    tax_lines: tuple[Cells, ...],
    row_sums: Mapping[Decimal, Selection],
) -> _Reading:
    odds = sum(chosen[name].odds if name in chosen else _ABSENT[name] for name in NAMES)
    net, tax, total = (chosen[name].number if name in chosen else None for name in NAMES)
    confirmed: set[str] = set()
    odds -= _EACH_TAX_LINE * len(tax_lines)
    taxed = column_sum(tax_lines, "amount")
    if tax is not None and len(tax_lines) > 0:
        odds += _TAX_LINES_HOLD if sums.agree(tax, taxed, len(tax_lines)) else -_TAX_LINES_HOLD
    tax = taxed if tax is None else tax
    if total is not None:
        if net is not None and sums.total_holds(net, tax, total, others):
            # With no tax the sum is only one figure read twice.
            odds += _TOTAL_HOLDS if tax else _TOTAL_HOLDS / 2
            confirmed |= {*NAMES} if tax else set()
        elif net is not None:
            odds -= _TOTAL_FAILS
        odds -= _ABSURD * (abs(tax) >= abs(total) > 0 or (bool(tax) and net == total))
        due = number_in(others, "amount_due")
        odds += _DUE_HOLDS * (due is not None and sums.due_holds(total, due, others))

    rows, gain = next(iter(row_sums.values())), 0.0
    for target in sums.row_sum_targets(net, tax, total, others):
        option = row_sums.get(target)
        if option and option.amounts and option.odds + _ROWS_HOLD > gain:
            rows, gain = option, option.odds + _ROWS_HOLD
            if total in sums.totals_from_rows(target, tax, others):
                confirmed.add("total")
    # The rows vouch for a subtotal as readily as for the total, so they count only half here.
    return _Reading(chosen, rows, tax_lines, odds + gain / 2, frozenset(confirmed))


def _derived(cells: Cells, others: Cells, tax_lines: Sequence[Cells]) -> Iterator[tuple[str, Cell]]:
    """Totals that the page gives only in parts, and the tax as sure as its lines make it."""
    tax, total = cells.get("tax_total"), cells.get("total")
    parts = [line["amount"] for line in tax_lines if "amount" in line]
    if not tax and parts:
        tax = _computed(column_sum(tax_lines, "amount"), parts)
    if tax and total:
        figures = (Decimal(tax.value), number_in(cells, "net_total"), Decimal(total.value))
        if taxes.bear_out(tax_lines, *figures):
            tax = replace(tax, confidence=max(tax.confidence, min(total.confidence, _BORNE_OUT)))
    if tax:
        yield "tax_total", tax
    if tax and total and "net_total" not in cells and others.keys().isdisjoint(_OUTSIDE_NET):
        yield "net_total", _computed(Decimal(total.value) - Decimal(tax.value), [total, tax])


def _computed(value: Decimal, parts: Sequence[Cell]) -> Cell:
    confidence = min(part.confidence for part in parts)
    return Cell(value=written(value), text=None, confidence=confidence, origin="derived")
