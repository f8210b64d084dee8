"""Tax lines: each printed tax amount with the rate and base that go with it."""

from collections.abc import Sequence
from decimal import Decimal
from itertools import product

import numpy as np

from tiltgrid.document.amounts import column_sum
from tiltgrid.document.extraction import Cell, Cells
from tiltgrid.document.fields import TAX_CELLS
from tiltgrid.extraction.decoding.candidates import candidates
from tiltgrid.extraction.decoding.evidence import Candidate, Evidence
from tiltgrid.extraction.sums import agree, is_tax

_CONSIDERED = -4.0
_TAX_HOLDS = 3.0
_A_LINE_APART = 0.8
_MOST_LINES = 40

Line = dict[str, Candidate]


def readings(evidence: Evidence) -> list[tuple[dict[str, Cell], ...]]:
    """Two lines alike are one tax printed twice, or the halves of a split tax such as India's.

    Only the totals can tell, so there is a reading for each.
    """
    found = {name: _printed(evidence, name) for name in TAX_CELLS}
    options = [
        {name: cell for name, cell in zip(TAX_CELLS, cells, strict=True) if cell}
        for rate in found["rate"]
        for cells in product([rate], *(_near(evidence, found[n], rate) for n in ("base", "amount")))
    ]
    fitting = sorted(((_fit(evidence, line), line) for line in options), key=lambda o: -o[0])
    lines = [line for fit, line in fitting if fit > 0]
    once, twice = (_chosen(lines, repeats) for repeats in (1, 2))
    return [
        tuple({name: evidence.cell(cell) for name, cell in line.items()} for line in chosen)
        for chosen in ([once] if once == twice else [once, twice])
    ]


def bear_out(lines: Sequence[Cells], tax: Decimal, net: Decimal | None, total: Decimal) -> bool:
    """Whether the lines make up the tax and, by their bases or their one rate, the whole bill."""
    if not (tax and lines and agree(column_sum(lines, "amount"), tax, len(lines))):
        return False
    bases = column_sum(lines, "base")
    wholes = [bases, bases + tax, *([] if net is None else [net + tax])]
    rate = Decimal(lines[0]["rate"].value)
    is_share = len(lines) == 1 and agree(total * rate / (100 + rate), tax)
    return is_share or any(agree(whole, total, len(lines)) for whole in wholes)


def _chosen(lines: list[Line], repeats: int) -> list[Line]:
    chosen: list[Line] = []
    for line in lines:
        alike = sum(_alike(line, other) for other in chosen)
        if alike < repeats and not any(_overlap(line, other) for other in chosen):
            chosen.append(line)
    return sorted(chosen, key=lambda line: line["rate"].tokens[0])


def _printed(evidence: Evidence, cell: str) -> list[Candidate]:
    name = f"tax_lines.{cell}"
    scores = evidence.scores(name)
    likeliest = np.argsort(-scores, kind="stable")[:_MOST_LINES]
    peaks = likeliest[scores[likeliest] > _CONSIDERED]
    return [
        found for peak in peaks for found in candidates(evidence, name, TAX_CELLS[cell], [peak])
    ]


def _apart(evidence: Evidence, a: Candidate, b: Candidate) -> int:
    return abs(evidence.line_of(a) - evidence.line_of(b))


def _near(evidence: Evidence, found: list[Candidate], rate: Candidate) -> list[Candidate | None]:
    return [None, *sorted(found, key=lambda cell: _apart(evidence, cell, rate) - cell.odds)[:5]]


def _fit(evidence: Evidence, line: Line) -> float:
    rate, base, amount = (line.get(name) for name in TAX_CELLS)
    assert rate
    starts = {cell.tokens[0] for cell in line.values()}
    if len(line) < 2 or len(starts) < len(line) or not 0 <= rate.number < 100:
        return -np.inf
    fit = sum(
        min(c.odds, 4) - _A_LINE_APART * min(_apart(evidence, c, rate), 4) for c in line.values()
    )
    if base and amount:
        fit += _TAX_HOLDS if is_tax(rate.number, base.number, amount.number) else -1
    return fit


def _overlap(a: Line, b: Line) -> bool:
    """Two taxes that both have an amount may have one base, but share no other figure."""
    return any(
        not set(x.tokens).isdisjoint(y.tokens)
        for (m, x), (n, y) in product(a.items(), b.items())
        if not (m == n == "base" and "amount" in a and "amount" in b)
    )


def _alike(a: Line, b: Line) -> bool:
    return all(a[name].value == b[name].value for name in a.keys() & b.keys())
