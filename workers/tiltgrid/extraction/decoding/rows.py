"""Line items. Each has one amount; the network's row starts and row boxes say where it ends."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import pairwise, product

import numpy as np

from tiltgrid.document.amounts import written
from tiltgrid.document.extraction import Cell
from tiltgrid.document.fields import LINE_CELLS
from tiltgrid.extraction.decoding import prose
from tiltgrid.extraction.decoding.candidates import candidates
from tiltgrid.extraction.decoding.evidence import Candidate, Evidence, probability
from tiltgrid.extraction.decoding.extents import floor_below, grown
from tiltgrid.extraction.sums import is_product
from tiltgrid.extraction.values import numbers

_DOUBTFUL = 4.5  # log odds within which the bill's sums may add or drop a row
_MOST_DOUBTFUL = 10
_REACH = 10  # lines that a row may have above or below its amount
_PRODUCT_HOLDS = 3.0
_MOST_APART = 2
_PRESENT = -1.0
_MAIN = ("description", "quantity", "unit_price", "amount")


@dataclass(frozen=True)
class Selection:
    """The amounts of the rows, and the log odds lost by overruling the network about some."""

    amounts: tuple[Candidate, ...]
    odds: float


def selections(evidence: Evidence) -> dict[Decimal, Selection]:
    """For each sum that the rows could have, the likeliest rows that have it."""
    lines = np.unique(evidence.lines[evidence.scores("line_items.amount") > -_DOUBTFUL])
    found = (_amounts(evidence, line) for line in lines)
    per_line = [options[:2] for options in found if options]
    amounts = tuple(options[0] for options in per_line if options[0].odds > 0)
    best = {sum((amount.number for amount in amounts), Decimal(0)): Selection(amounts, 0.0)}

    def doubt(options: list[Candidate]) -> float:
        return min([abs(options[0].odds), *(options[0].odds - o.odds for o in options[1:])])

    for options in sorted(per_line, key=doubt)[:_MOST_DOUBTFUL]:
        usual = options[0] if options[0].odds > 0 else None
        changed: dict[Decimal, Selection] = {}
        for option in (None, *options):
            loss = (usual.odds if usual else 0) - (option.odds if option else 0)
            shift = (option.number if option else 0) - (usual.number if usual else 0)
            for total, selection in best.items() if option is not usual else ():
                odds = selection.odds - loss
                known = changed.get(total + shift) or best.get(total + shift)
                if odds > -_DOUBTFUL and (known is None or odds > known.odds):
                    kept = tuple(a for a in (*selection.amounts, option) if a and a is not usual)
                    changed[total + shift] = Selection(kept, odds)
        best |= changed
    return best


def _amounts(evidence: Evidence, line: int) -> list[Candidate]:
    """A figure is likelier a row's amount if a quantity and a price beside it give it."""
    found = [
        replace(amount, odds=amount.odds + _PRODUCT_HOLDS * _gives(evidence, line, amount))
        for amount in _cells(evidence, "amount", evidence.between(line, line))
    ]
    return sorted(found, key=lambda amount: -amount.odds)


def line_items(evidence: Evidence, amounts: Sequence[Candidate]) -> tuple[dict[str, Cell], ...]:
    if not amounts:
        return ()
    amounts = sorted(amounts, key=lambda amount: amount.tokens[0])
    lines = [evidence.line_of(amount) for amount in amounts]
    inner = [_boundary(evidence, upper, lower) for upper, lower in pairwise(amounts)]
    edges = [lines[0] - _REACH, *inner, lines[-1] + _REACH + 1]
    return tuple(
        _row(evidence, amount, evidence.between(max(top, line - _REACH), end - 1))
        for amount, line, (top, end) in zip(amounts, lines, pairwise(edges), strict=True)
    )


def _boundary(evidence: Evidence, upper: Candidate, lower: Candidate) -> int:
    """The first line of the lower row."""
    above, below = (evidence.line_of(amount) for amount in (upper, lower))
    top = below - evidence.scores("row_top")[lower.tokens[0]]

    between = range(max(above + 1, below - _REACH), below)
    # A line such as `2 x 1.99` belongs to the row whose amount it gives.
    gives = [(line, [_gives(evidence, line, a) for a in (upper, lower)]) for line in between]
    products = [(line, to_lower) for line, (to_upper, to_lower) in gives if to_upper != to_lower]

    def fit(line: int) -> float:
        own = evidence.between(line, line)
        cells = np.max([evidence.scores(f"line_items.{c}")[own.start : own.stop] for c in _MAIN], 0)
        if not len(cells) or (cells.max() < _PRESENT and line < below):
            return -np.inf
        starts = evidence.scores("row_start")[own.start : own.stop]
        start = np.average(starts, weights=[probability(score) + 1e-6 for score in cells])
        misplaced = sum((factors >= line) != belongs_below for factors, belongs_below in products)
        return float(start - abs(line - top)) - _PRODUCT_HOLDS * misplaced

    return max((*between, below), key=fit)


def _gives(evidence: Evidence, line: int, amount: Candidate) -> bool:
    free = [index for index in evidence.between(line, line) if index not in amount.tokens]
    found = _factors(evidence, amount, free)
    return len(found) == 2 and is_product(*(cell.number for cell in (*found.values(), amount)))


def _row(evidence: Evidence, amount: Candidate, area: range) -> dict[str, Cell]:
    free = [index for index in area if index not in amount.tokens]
    chosen = {"amount": amount} | _factors(evidence, amount, free)
    taken = {index for candidate in chosen.values() for index in candidate.tokens}
    free = [index for index in free if index not in taken]
    if description := _description(evidence, free, evidence.line_of(amount)):
        chosen["description"] = description
        free = [index for index in free if index not in description.tokens]
    for name in LINE_CELLS.keys() - _MAIN:
        likely = [index for index in free if evidence.scores(f"line_items.{name}")[index] > 0]
        if found := _cells(evidence, name, likely):
            chosen[name] = found[0]
    return {name: evidence.cell(chosen[name]) for name in LINE_CELLS if name in chosen}


def _cells(evidence: Evidence, name: str, among: Sequence[int]) -> list[Candidate]:
    return candidates(evidence, f"line_items.{name}", LINE_CELLS[name], among)


def _factors(evidence: Evidence, amount: Candidate, free: list[int]) -> dict[str, Candidate]:
    """The quantity and price, by preference those whose product is the amount."""

    def fit(pair: tuple[Candidate | None, Candidate | None]) -> float:
        quantity, price = pair
        odds = sum(candidate.odds - _PRESENT for candidate in pair if candidate)
        if not (quantity and price):
            return odds
        if set(quantity.tokens) & set(price.tokens):
            return -np.inf
        return odds + _PRODUCT_HOLDS * is_product(quantity.number, price.number, amount.number)

    names = ("quantity", "unit_price")
    quantities, prices = ([None, *_cells(evidence, name, free)[:4]] for name in names)
    best = max(product(quantities, prices), key=fit)
    if best[1] and not best[0]:
        best = _unglued(evidence, best[1], amount) or best
    return {name: candidate for name, candidate in zip(names, best, strict=True) if candidate}


def _unglued(
    evidence: Evidence, price: Candidate, amount: Candidate
) -> tuple[Candidate, Candidate] | None:
    """OCR reads `2 3,50` as `23,50`, which gives itself away by exceeding the amount."""
    text = evidence.printed(price.tokens)
    if abs(price.number) <= abs(amount.number):
        return None
    for count in filter(str.isdigit, (text[:1], text[:2])):
        for value in numbers.readings(text[len(count) :], evidence.conventions):
            if Decimal(count) * value == amount.number:
                return replace(price, value=str(int(count))), replace(price, value=written(value))
    return None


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
