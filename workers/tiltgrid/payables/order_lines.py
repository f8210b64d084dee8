"""Booking a bill's lines against what is left of an order's."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal

from rapidfuzz import fuzz, process, utils

from tiltgrid.document.amounts import written
from tiltgrid.document.fields import Kind
from tiltgrid.extraction import sums
from tiltgrid.payables.master_files.records import OrderLine
from tiltgrid.payables.order_usage import Billed
from tiltgrid.payables.policy import Policy
from tiltgrid.payables.spellings import squeezed

_ALIKE = 85
_SHORTEST_CODE = 4  # A shorter word of a description may be a size or a count.


class OpenLines:
    """An order may have one product on several lines, as for several deliveries."""

    def __init__(self, lines: Sequence[OrderLine], policy: Policy) -> None:
        self._lines = lines
        self._price_factor = 1 + policy.price_tolerance_percent / 100
        self._left = [
            line.quantity * (1 + policy.quantity_tolerance_percent / 100) for line in lines
        ]
        self._descriptions = [utils.default_process(line.description or "") for line in lines]
        self._by_code = defaultdict(list)
        for index, line in enumerate(lines):
            if line.product_code:
                self._by_code[squeezed(line.product_code)].append(index)

    def take(self, billed: Billed) -> list[str]:
        """Uses up the quantity, and says what does not fit."""
        fitting = self._fitting(billed)
        if not fitting:
            return ["it is not on the order"] if billed.amount > 0 else []
        affordable = [index for index in fitting if self._covers(self._lines[index], billed)]
        faults = list(self._faults(billed, fitting, affordable))
        wanted = billed.quantity
        for index in affordable or fitting:
            part = min(wanted, max(self._left[index], Decimal(0)))
            self._left[index] -= part
            wanted -= part
        self._left[fitting[0]] -= wanted
        return faults

    def _faults(self, billed: Billed, fitting: list[int], affordable: list[int]) -> Iterator[str]:
        if not affordable:
            price = written(round(billed.amount / billed.quantity, 4))
            ordered = written(max(self._lines[index].unit_price for index in fitting))
            yield f"the price is {price}, but {ordered} was ordered"
        left = max(sum(self._left[index] for index in affordable or fitting), Decimal(0))
        if billed.quantity > left:
            quantity, rest = (written(Decimal(n), Kind.NUMBER) for n in (billed.quantity, left))
            yield f"the quantity is {quantity}, but {rest} is left to bill"

    def _covers(self, line: OrderLine, billed: Billed) -> bool:
        """By the line's amount, so that its discount counts."""
        most = line.unit_price * self._price_factor * billed.quantity
        return billed.quantity <= 0 or billed.amount <= most or sums.agree(billed.amount, most)

    def _fitting(self, billed: Billed) -> list[int]:
        """By product code, which a description may hold too, and else by the likest description."""
        description = billed.description or ""
        words = [word for word in description.split() if len(word) >= _SHORTEST_CODE]
        for code in map(squeezed, [billed.product_code or "", *words]):
            if code and code in self._by_code:
                return self._by_code[code]
        wanted = utils.default_process(description)
        alike = process.extract(
            wanted, self._descriptions, scorer=fuzz.token_set_ratio, score_cutoff=_ALIKE, limit=None
        )
        ranks = {index: (score, fuzz.ratio(wanted, text)) for text, score, index in alike}
        best = max(ranks.values(), default=None)
        return sorted(index for index, rank in ranks.items() if rank == best)
