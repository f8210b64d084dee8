"""A bill's tokens with the network's scores, and the candidates drawn from them."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from tiltgrid.document.extraction import Cell, Origin
from tiltgrid.document.page import Box, Page
from tiltgrid.extraction.values.style import UNSETTLED, Conventions
from tiltgrid.models.bertgrid.tensors import COLUMN, PageScores
from tiltgrid.reading.tokens import Token, join


@dataclass(frozen=True)
class ScoredPage:
    page: Page
    tokens: Sequence[Token]
    scores: PageScores
    origin: Origin = "bertgrid"


@dataclass(frozen=True)
class Candidate:
    """`odds` are the log odds that this is the field; `clarity`, that it was read right."""

    value: str
    tokens: Sequence[int]
    odds: float
    clarity: float = 1.0

    @property
    def number(self) -> Decimal:
        return Decimal(self.value)


def probability(odds: float) -> float:
    return float(0.5 + 0.5 * np.tanh(odds / 2))


class Evidence:
    def __init__(self, pages: Sequence[ScoredPage]) -> None:
        self.tokens = [token for page in pages for token in page.tokens]
        self.conventions: Conventions = UNSETTLED
        self._pages = {page.page.number: page.page for page in pages}
        self._scores = np.concatenate([page.scores.token_scores for page in pages])
        self._origin = pages[0].origin
        self.lines = np.array([token.line for token in self.tokens])

    @cached_property
    def text(self) -> str:
        return "\n".join(page.text for page in self._pages.values())

    def scores(self, name: str) -> NDArray[np.float32]:
        return self._scores[:, COLUMN[name]]

    def between(self, first_line: int, last_line: int) -> range:
        """The tokens of those lines and of the lines between them."""
        return range(*np.searchsorted(self.lines, [first_line, last_line + 1]))

    def line_of(self, candidate: Candidate) -> int:
        return self.tokens[candidate.tokens[0]].line

    def printed(self, indices: Sequence[int]) -> str:
        return join(self.tokens[index] for index in indices)

    def printed_lines(self, first_line: int, last_line: int) -> str:
        return self.printed(self.between(first_line, last_line))

    def cell(self, candidate: Candidate, confidence: float | None = None) -> Cell:
        """`confidence` is that of the choice among candidates; by default there were no others."""
        tokens = [self.tokens[index] for index in candidate.tokens]
        page = self._pages[tokens[0].page]
        chosen = probability(candidate.odds) if confidence is None else confidence
        return printed_cell(candidate.value, tokens, page, chosen * candidate.clarity, self._origin)


def printed_cell(
    value: str, tokens: Sequence[Token], page: Page, confidence: float, origin: Origin
) -> Cell:
    return Cell(
        value=value,
        text=join(tokens),
        confidence=round(confidence, 3),
        page=page.number,
        box=page.shown(Box.around(t.box for t in tokens if t.page == page.number)),
        origin=origin,
    )
