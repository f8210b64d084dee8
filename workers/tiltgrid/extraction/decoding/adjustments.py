"""The amounts around the total, such as a discount or a prepayment, chosen so that sums hold."""

from collections.abc import Collection, Iterator, Mapping
from decimal import Decimal
from itertools import combinations, product

from tiltgrid.document.amounts import number_in, written
from tiltgrid.document.extraction import Cell, Cells
from tiltgrid.document.fields import Kind
from tiltgrid.extraction import spans, sums
from tiltgrid.extraction.decoding.candidates import candidates
from tiltgrid.extraction.decoding.evidence import Candidate, Evidence
from tiltgrid.extraction.values import mentions, numbers

NAMES = ("discount_total", "shipping_total", "tip", "rounding", "prepaid", "amount_due")
_HOLDS = 4.5
_DUE_HOLDS = 3.0
_UNSEEN = 0.05
_MOST_CANDIDATES = 3

Option = tuple[float, Cell | None]


def mended(
    evidence: Evidence, chosen: Cells, totals: Cells, row_sums: Mapping[Decimal, float]
) -> Cells:
    """`chosen`, or the likeliest change of one or two of them that makes a failing sum hold.

    `row_sums` gives the log odds of each sum that the rows could have.
    """
    best, highest = chosen, _fit(chosen, totals, row_sums)
    if highest == 2 * _HOLDS + _DUE_HOLDS:
        return chosen
    taken = {totals[name].box for name in ("net_total", "tax_total") if name in totals}
    options = {name: _changes(evidence, name, chosen.get(name), taken) for name in NAMES}
    options["withheld_tax"] = list(_withheld(evidence))
    for names in (*combinations(options, 1), ("prepaid", "amount_due")):
        for change in product(*(options[name] for name in names)):
            cells = {**chosen, **{n: cell for n, (_, cell) in zip(names, change, strict=True)}}
            changed = {name: cell for name, cell in cells.items() if cell}
            odds = _fit(changed, totals, row_sums) + sum(loss for loss, _ in change)
            if odds > highest:
                best, highest = changed, odds
    return best


def _changes(
    evidence: Evidence, name: str, usual: Cell | None, taken: Collection[object]
) -> list[Option]:
    """The other readings, with the log odds that each loses."""
    found = candidates(evidence, name, Kind.AMOUNT)[:_MOST_CANDIDATES]
    lead = max(found[0].odds, 0) if found else 0
    others = [(one.odds - lead, evidence.cell(one)) for one in found[bool(usual) :]]
    return [(-lead - 0.1, None), *(other for other in others if other[1].box not in taken)]


def _withheld(evidence: Evidence) -> Iterator[Option]:
    """The figures beside or under its caption. Only a sum that needs one of them confirms it."""
    for line in dict.fromkeys(evidence.lines.tolist()):
        if mentions.says(evidence.printed_lines(line, line), "withheld"):
            for index in evidence.between(line, line + 1):
                for span in spans.number_spans(evidence.tokens, index):
                    for value in numbers.readings(evidence.printed(span), evidence.conventions):
                        yield -_UNSEEN, evidence.cell(Candidate(written(value), span, _HOLDS))


def _fit(adjustments: Cells, totals: Cells, row_sums: Mapping[Decimal, float]) -> float:
    net, tax, total = (number_in(totals, name) for name in ("net_total", "tax_total", "total"))
    tax, due = tax or Decimal(0), number_in(adjustments, "amount_due")
    if total is None:
        return 0
    targets = sums.row_sum_targets(net, tax, total, adjustments)
    rows = [_HOLDS + row_sums[target] for target in targets if target in row_sums]
    return (
        max(rows, default=0)
        + _HOLDS * (net is None or sums.total_holds(net, tax, total, adjustments))
        + _DUE_HOLDS * (due is None or sums.due_holds(total, due, adjustments))
    )
