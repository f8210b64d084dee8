"""Line items. Each has one amount; the network's row starts and row boxes say where it ends."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from tiltgrid.document.extraction import Cell
from tiltgrid.document.fields import LINE_CELLS
from tiltgrid.extraction.decoding import prose
from tiltgrid.extraction.decoding.evidence import Candidate, Evidence, probability
from tiltgrid.extraction.decoding.extents import floor_below, grown
from tiltgrid.extraction.decoding.factors import PRESENT, PRODUCT_HOLDS, factors, gives, row_cells

_REACH = 10  # lines that a row may have above or below its amount
_MOST_APART = 2
_PRICED = 0.0
_LIKE_FIRST = 4.0
_CODE = re.compile(r"(?=.*\d)(?=.*[^\W\d_])\S{6,}")
_MAIN = ("description", "quantity", "unit_price", "amount")


def line_items(evidence: Evidence, amounts: Sequence[Candidate]) -> tuple[dict[str, Cell], ...]:
    if not amounts:
        return ()
    amounts = sorted(amounts, key=lambda amount: amount.tokens[0])
    lines = [evidence.line_of(amount) for amount in amounts]
    hanging = _hang_from_their_amounts(evidence, lines[0])
    inner = [_boundary(evidence, upper, lower, hanging) for upper, lower in pairwise(amounts)]
    edges = [lines[0] - _REACH, *inner, lines[-1] + _REACH + 1]
    # A priced line that the sums have ruled out is no part of its neighbour's row.
    ruled_out = set(evidence.lines[evidence.scores("line_items.amount") > _PRICED]) - set(lines)
    ruled_out -= {n for n in ruled_out if any(gives(evidence, n, amount) for amount in amounts)}
    rows = []
    for amount, line, (top, end) in zip(amounts, lines, pairwise(edges), strict=True):
        area = evidence.between(max(top, line - _REACH), end - 1)
        rows.append(_row(evidence, amount, [i for i in area if evidence.lines[i] not in ruled_out]))
    return tuple(rows)


def _is_described(evidence: Evidence, first_line: int, last_line: int) -> bool:
    own = evidence.between(first_line, last_line)
    return bool((evidence.scores("line_items.description")[own.start : own.stop] > 0).any())


def _hang_from_their_amounts(evidence: Evidence, first: int) -> bool:
    """The first row shows whether a table's text begins on its amounts' lines, or above them."""
    return _is_described(evidence, first, first) and not _is_described(
        evidence, first - 2, first - 1
    )


def _boundary(evidence: Evidence, upper: Candidate, lower: Candidate, hanging: bool) -> int:
    """The first line of the lower row."""
    above, below = (evidence.line_of(amount) for amount in (upper, lower))
    top = below - evidence.scores("row_top")[lower.tokens[0]]

    between = range(max(above + 1, below - _REACH), below)
    # A line such as `2 x 1.99` belongs to the row whose amount it gives.
    given = [(line, [gives(evidence, line, a) for a in (upper, lower)]) for line in between]
    products = [(line, to_lower) for line, (to_upper, to_lower) in given if to_upper != to_lower]

    def fit(line: int) -> float:
        own = evidence.between(line, line)
        cells = np.max([evidence.scores(f"line_items.{c}")[own.start : own.stop] for c in _MAIN], 0)
        if not len(cells) or (cells.max() < PRESENT and line < below):
            return -np.inf
        starts = evidence.scores("row_start")[own.start : own.stop]
        start = np.average(starts, weights=[probability(score) + 1e-6 for score in cells])
        misplaced = sum((place >= line) != belongs_below for place, belongs_below in products)
        like_first = hanging and line == below and _is_described(evidence, line, line)
        return float(start - abs(line - top)) - PRODUCT_HOLDS * misplaced + _LIKE_FIRST * like_first

    return max((*between, below), key=fit)


def _row(evidence: Evidence, amount: Candidate, area: list[int]) -> dict[str, Cell]:
    free = [index for index in area if index not in amount.tokens]
    chosen = {"amount": amount} | factors(evidence, amount, free)
    taken = {index for candidate in chosen.values() for index in candidate.tokens}
    free = [index for index in free if index not in taken]
    if description := _description(evidence, free, evidence.line_of(amount)):
        chosen |= _parted(evidence, description)
        free = [index for index in free if index not in description.tokens]
    for name in LINE_CELLS.keys() - _MAIN:
        likely = [index for index in free if evidence.scores(f"line_items.{name}")[index] > 0]
        if found := row_cells(evidence, name, likely):
            chosen[name] = found[0]
    return {name: evidence.cell(chosen[name]) for name in LINE_CELLS if name in chosen}


def _description(evidence: Evidence, free: list[int], amount_line: int) -> Candidate | None:
    name = "line_items.description"
    scores = evidence.scores(name)
    if not free or (peak := scores[free].max()) < -4:
        return None
    floor = floor_below(peak)
    words: set[int] = set()
    for index in sorted(free, key=lambda index: -scores[index]):
        if scores[index] > floor and index not in words:
            words.update(grown(evidence, name, index, floor))
    block = sorted(words.intersection(free))
    # Of lines that stand apart from one another, those nearest to the amount are the row's.
    runs = np.split(block, np.flatnonzero(np.diff(evidence.lines[block]) > _MOST_APART) + 1)
    block = min(runs, key=lambda run: abs(evidence.lines[run] - amount_line).min()).tolist()
    value = prose.tidied(evidence.printed(block))
    return Candidate(value, block, float(scores[block].mean())) if value else None


def _parted(evidence: Evidence, description: Candidate) -> dict[str, Candidate]:
    """One word of letters and digits, with a wide gap after it, is in a column of its own."""
    first = evidence.tokens[description.tokens[0]]
    code = [i for i in description.tokens if evidence.tokens[i].phrase == first.phrase]
    rest, text = description.tokens[len(code) :], evidence.printed(code)
    words = prose.tidied(evidence.printed(rest))
    if not (_CODE.fullmatch(text) and words and evidence.lines[rest[0]] == first.line):
        return {"description": description}
    return {
        "product_code": replace(description, value=text, tokens=code),
        "description": replace(description, value=words, tokens=rest),
    }
