"""Which figures are the amounts of rows: the likeliest choice for each sum."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import accumulate

import numpy as np

from tiltgrid.extraction.decoding.evidence import Candidate, Evidence
from tiltgrid.extraction.decoding.factors import PRODUCT_HOLDS, gives, row_cells

_DOUBTFUL = 4.5  # log odds within which the bill's sums may add or drop a row
_MOST_DOUBTFUL = 10
_ITEMISED = 2.0
_MOST_PARTS = 8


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
    once = _without_repeats(amounts)
    best.setdefault(
        sum((amount.number for amount in once), Decimal(0)), Selection(once, -_ITEMISED)
    )
    return best


def _amounts(evidence: Evidence, line: int) -> list[Candidate]:
    """A figure is likelier a row's amount if a quantity and a price beside it give it."""
    found = [
        replace(amount, odds=amount.odds + PRODUCT_HOLDS * gives(evidence, line, amount))
        for amount in row_cells(evidence, "amount", evidence.between(line, line))
    ]
    return sorted(found, key=lambda amount: -amount.odds)


def _without_repeats(amounts: Sequence[Candidate]) -> tuple[Candidate, ...]:
    """Without the parts that itemise a row above them, and the sums of rows above them."""
    kept: list[Candidate] = []
    rest = list(amounts)
    while rest:
        amount = rest.pop(0)
        if parts := _parts(amount, rest):
            del rest[:parts]
        elif _parts(amount, kept[::-1]):
            continue
        kept.append(amount)
    return tuple(kept)


def _parts(whole: Candidate, following: Sequence[Candidate]) -> int:
    """How many of the following add up to the whole. One alone is as likely a second purchase."""
    running = accumulate(part.number for part in following[:_MOST_PARTS])
    return next((n for n, total in enumerate(running, 1) if n > 1 and total == whole.number), 0)
