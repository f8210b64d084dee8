"""Facts about each token that a small network could not work out from its spelling."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby, permutations

import numpy as np
from numpy.typing import NDArray

from tiltgrid.extraction.values import numbers
from tiltgrid.models.bertgrid.tensors import ARITHMETIC_TRAITS
from tiltgrid.reading.tokens import Token, join

Table = NDArray[np.float64]

_MONEY = re.compile(r"\d[^/:-]{0,12}[.,]\d{2,3}")
_WEB_ADDRESS = re.compile(r"\S*(?:@|www\.|https?:)\S*")
_MOST_AMOUNTS = 120  # on a page with more, nearly any figure is some sum by chance
_MOST_FACTORS = 9


def layout_traits(tokens: Sequence[Token], boxes: Table) -> Table:
    """Size, spacing and repetition. `boxes` have the same unit across and down."""
    x0, y0, x1, y1 = boxes.T
    height = np.maximum(y1 - y0, 1e-4)
    usual = float(np.median(height))
    line, phrase, word = np.array([(t.line, t.phrase, t.word) for t in tokens]).T
    starts = [np.diff(unit, prepend=-1) > 0 for unit in (line, phrase, word)]
    ends = [np.roll(start, -1) for start in starts]
    gap = np.log1p(np.maximum(x0 - np.roll(x1, 1), 0) / usual) * ~starts[0]

    rank = np.cumsum(starts[0]) - 1
    middles = np.bincount(rank, (y0 + y1) / 2) / np.bincount(rank)
    leading = np.log(np.clip(np.diff(middles, prepend=-1) / usual, 0.3, 12))

    lowered = [token.text.casefold().rstrip(".:") for token in tokens]
    repeats = Counter(lowered)
    web = " ".join(_WEB_ADDRESS.findall(join(tokens).casefold()))
    return np.column_stack(
        [
            *starts,
            *ends,
            gap / 2,
            np.roll(gap, -1) / 2,
            leading[rank],
            np.roll(leading, -1)[rank],
            np.clip(2 * np.log(height / usual), -2, 2),
            np.log(np.bincount(phrase)[phrase]) / 2,
            np.log(np.bincount(line)[line]) / 2,
            3 / (3 + rank),
            3 / (3 + rank[-1] - rank),
            2 * rank / len(middles) - 1,
            np.full(
                len(tokens), np.clip(np.log((x1.max() - x0.min() + usual) / usual) - 3.7, -2, 2)
            ),
            [np.log(len(text) + 1) - 1.5 for text in lowered],
            [min(np.log(repeats[text]), 2) for text in lowered],
            # A seller's name tends to come again in its mail or web address.
            [len(text) > 3 and text.isalpha() and text in web for text in lowered],
        ]
    )


def arithmetic_traits(tokens: Sequence[Token], boxes: Table) -> Table:
    """How large each amount is, and in which sums, products and taxes on the page it takes part."""
    values = np.array([_magnitude(token.text) for token in tokens])
    money = np.array([bool(_MONEY.fullmatch(token.text)) for token in tokens]) & (values > 0)
    distinct, which, repeats = np.unique(values[money], return_inverse=True, return_counts=True)
    if not len(distinct):
        return np.zeros((len(tokens), ARITHMETIC_TRAITS))
    facts = np.zeros((len(tokens), ARITHMETIC_TRAITS - 3))
    facts[money] = np.column_stack(
        [
            np.ones(len(distinct)),
            1 / np.arange(len(distinct), 0, -1),
            distinct / distinct[-1],
            np.minimum(np.log(repeats), 2),
            *_sums_and_taxes(distinct, np.unique(values[(values > 2) & (values < 28)])),
        ]
    )[which]
    return np.column_stack([facts, *_products(tokens, values), _column_sums(values, money, boxes)])


@lru_cache(maxsize=65536)
def _magnitude(text: str) -> float:
    found = numbers.readings(text) if text[0].isdigit() and len(text) < 17 else ()
    return abs(float(found[0])) if found else 0.0


def _sums_and_taxes(amounts: Table, rates: Table) -> Table:
    """Whether each is a sum, its larger part, its smaller part, a tax, or the base of a tax."""
    facts = np.zeros((5, len(amounts)))
    if len(amounts) > _MOST_AMOUNTS:
        return facts
    small, large = np.triu_indices(len(amounts), 1)
    sums = amounts[small] + amounts[large]
    total = np.searchsorted(amounts, sums - 0.005).clip(max=len(amounts) - 1)
    holds = abs(amounts[total] - sums) < 0.005
    small, large, total = small[holds], large[holds], total[holds]
    taxed = (abs(amounts[large, None] * rates / 100 - amounts[small, None]) < 0.015).any(1)
    for row, members in enumerate((total, large, small, small[taxed], large[taxed])):
        facts[row, members] = 1
    return facts


def _products(tokens: Sequence[Token], values: Table) -> Table:
    """Whether each is the product of two numbers in its line, or one of those."""
    facts = np.zeros((2, len(tokens)))
    listed = values.tolist()
    for _, members in groupby(np.flatnonzero(values).tolist(), lambda index: tokens[index].line):
        for a, b, product in permutations(list(members)[-_MOST_FACTORS:], 3):
            if a < b < product and abs(listed[a] * listed[b] - listed[product]) < 0.011:
                facts[0, product] = facts[1, a] = facts[1, b] = 1
    return facts


def _column_sums(values: Table, money: NDArray[np.bool_], boxes: Table) -> Table:
    """Whether each is the sum of two or more amounts straight above it."""
    facts = np.zeros(len(values))
    indices = np.flatnonzero(money)
    for count, index in enumerate(indices):
        above = indices[:count][::-1]
        column = above[abs(boxes[above, 2] - boxes[index, 2]) < 0.06]
        facts[index] = (abs(np.cumsum(values[column])[1:] - values[index]) < 0.005).any()
    return facts
