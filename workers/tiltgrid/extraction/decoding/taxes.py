"""Tax lines: each printed tax amount with the rate and base that go with it."""

from itertools import product

import numpy as np

from tiltgrid.document.extraction import Cell
from tiltgrid.document.fields import TAX_CELLS
from tiltgrid.extraction.decoding.candidates import candidates
from tiltgrid.extraction.decoding.evidence import Candidate, Evidence
from tiltgrid.extraction.sums import is_tax

_CONSIDERED = -4.0
_TAX_HOLDS = 3.0
_A_LINE_APART = 0.8
_MOST_LINES = 40

Line = dict[str, Candidate]


def tax_lines(evidence: Evidence) -> tuple[dict[str, Cell], ...]:
    found = {name: _printed(evidence, name) for name in TAX_CELLS}
    options = [
        {name: cell for name, cell in zip(TAX_CELLS, cells, strict=True) if cell}
        for rate in found["rate"]
        for cells in product([rate], *(_near(evidence, found[n], rate) for n in ("base", "amount")))
    ]
    chosen: list[Line] = []
    for line in sorted(options, key=lambda line: -_fit(evidence, line)):
        if _fit(evidence, line) <= 0:
            break
        if not any(_clash(line, other) for other in chosen):
            chosen.append(line)
    chosen.sort(key=lambda line: line["rate"].tokens[0])
    return tuple({name: evidence.cell(cell) for name, cell in line.items()} for line in chosen)


def _printed(evidence: Evidence, cell: str) -> list[Candidate]:
    name = f"tax_lines.{cell}"
    scores = evidence.scores(name)
    likeliest = np.argsort(-scores, kind="stable")[:_MOST_LINES]
    peaks = likeliest[scores[likeliest] > _CONSIDERED]
    return [
        found for peak in peaks for found in candidates(evidence, name, TAX_CELLS[cell], [peak])
    ]


def _apart(evidence: Evidence, a: Candidate, b: Candidate) -> int:
    return abs(int(evidence.lines[a.tokens[0]] - evidence.lines[b.tokens[0]]))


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


def _clash(a: Line, b: Line) -> bool:
    """Lines clash if they share a token, or are one tax printed twice."""
    if any(set(x.tokens) & set(y.tokens) for x in a.values() for y in b.values() if x is not y):
        return True
    if any(a.get(name) is b.get(name) is not None for name in ("rate", "amount")):
        return True
    # The two halves of a split tax, as India's, are equal; those stand in neighbouring lines.
    equal = all(a[name].value == b[name].value for name in a.keys() & b.keys())
    return equal and not (
        a.keys() == b.keys() and abs(a["rate"].tokens[0] - b["rate"].tokens[0]) < 16
    )
