"""A row's quantity and price, told by whether they give its amount."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import product

import numpy as np

from tiltgrid.document.amounts import written
from tiltgrid.document.fields import LINE_CELLS, Kind
from tiltgrid.extraction.decoding.candidates import candidates
from tiltgrid.extraction.decoding.evidence import Candidate, Evidence
from tiltgrid.extraction.sums import is_product
from tiltgrid.extraction.values import numbers

PRODUCT_HOLDS = 3.0
PRESENT = -1.0
_BY_PRODUCT = 1.5


def gives(evidence: Evidence, line: int, amount: Candidate) -> bool:
    free = [index for index in evidence.between(line, line) if index not in amount.tokens]
    found = factors(evidence, amount, free)
    return len(found) == 2 and is_product(*(cell.number for cell in (*found.values(), amount)))


def row_cells(evidence: Evidence, name: str, among: Sequence[int]) -> list[Candidate]:
    return candidates(evidence, f"line_items.{name}", LINE_CELLS[name], among)


def factors(evidence: Evidence, amount: Candidate, free: list[int]) -> dict[str, Candidate]:
    """The quantity and price, by preference those whose product is the amount."""

    def fit(pair: tuple[Candidate | None, Candidate | None]) -> float:
        quantity, price = pair
        odds = sum(candidate.odds - PRESENT for candidate in pair if candidate)
        if not (quantity and price):
            return odds
        if set(quantity.tokens) & set(price.tokens):
            return -np.inf
        return odds + PRODUCT_HOLDS * is_product(quantity.number, price.number, amount.number)

    names = ("quantity", "unit_price")
    quantities, prices = ([None, *row_cells(evidence, name, free)[:4]] for name in names)
    best = max(product(quantities, prices), key=fit)
    if best[1] and not best[0]:
        best = _unglued(evidence, best[1], amount) or best
    if not (best[0] and best[1] and is_product(best[0].number, best[1].number, amount.number)):
        best = _just_before(evidence, amount, free) or best
    return {name: candidate for name, candidate in zip(names, best, strict=True) if candidate}


def _just_before(
    evidence: Evidence, amount: Candidate, free: list[int]
) -> tuple[Candidate, Candidate] | None:
    """Two figures that stand right before the amount and give it, though the network doubts it."""
    places = [amount.tokens[0] - 2, amount.tokens[0] - 1]
    if not (set(places) <= set(free) and evidence.lines[places[0]] == evidence.line_of(amount)):
        return None
    # A figure in the description, such as a size, is no quantity.
    if evidence.scores("line_items.description")[places].max() > PRESENT:
        return None
    readings = (numbers.readings(evidence.printed([i]), evidence.conventions) for i in places)
    for quantity, price in product(*readings):
        if amount.number and is_product(quantity, price, amount.number):
            return (
                Candidate(written(quantity, Kind.NUMBER), places[:1], _BY_PRODUCT),
                Candidate(written(price), places[1:], _BY_PRODUCT),
            )
    return None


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
