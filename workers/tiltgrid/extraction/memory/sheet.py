"""A bill's tokens, with the means to find places on it and to name them as cells."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import groupby

from tiltgrid.document.extraction import Cell
from tiltgrid.document.fields import Kind
from tiltgrid.document.page import Box, Page
from tiltgrid.extraction.matching import Finder, squeeze
from tiltgrid.reading.tokens import join, tokenise

REMEMBERED = 0.99
Span = Sequence[int]

_MOSTLY = 0.85
_END_PAGES = 2  # A header's fields stand at the ends of a long bill.


class Sheet:
    def __init__(self, pages: Sequence[Page]) -> None:
        self._pages = {page.number: page for page in (*pages[:_END_PAGES], *pages[-_END_PAGES:])}
        self.tokens = [token for page in tokenise(self._pages.values()) for token in page]
        self.finder = Finder(self.tokens)
        self._left = min((token.box.x0 for token in self.tokens), default=0)
        self._width = max((token.box.x1 for token in self.tokens), default=1) - self._left or 1

    @cached_property
    def lines(self) -> dict[int, list[int]]:
        indices = range(len(self.tokens))
        return {line: list(own) for line, own in groupby(indices, lambda i: self.tokens[i].line)}

    @cached_property
    def words(self) -> dict[str, list[int]]:
        """Where each word of three letters or more is printed."""
        found = defaultdict(list)
        for index, token in enumerate(self.tokens):
            if len(word := squeeze(token.text)) > 2 and word.isalpha():
                found[word].append(index)
        return dict(found)

    @property
    def text(self) -> str:
        return "\n".join(page.text for page in self._pages.values())

    def edges(self, span: Span) -> tuple[float, float]:
        """Left and right, across the printed area, so that a scan's margins do not count."""
        box = Box.around(self.tokens[index].box for index in span)
        return (box.x0 - self._left) / self._width, (box.x1 - self._left) / self._width

    def printed(self, span: Span) -> str:
        return join(self.tokens[index] for index in span)

    def phrases(self, line: int) -> list[list[int]]:
        indices = self.lines.get(line, [])
        return [list(own) for _, own in groupby(indices, lambda i: self.tokens[i].phrase)]

    def under(self, cell: Cell) -> list[int]:
        """The tokens whose middles lie in the cell's box."""
        page = self._pages.get(cell.page or 0)
        if not (page and cell.box):
            return []
        x0, y0, x1, y1 = cell.box
        own = ((i, page.shown(t.box)) for i, t in enumerate(self.tokens) if t.page == page.number)
        return [
            i for i, b in own if x0 <= (b.x0 + b.x1) / 2 <= x1 and y0 <= (b.y0 + b.y1) / 2 <= y1
        ]

    def printings(self, value: str, kind: Kind) -> Iterator[Span]:
        """Only OCR can have misspelt a name, and never may its digits differ."""
        if kind is Kind.DATE:
            yield from self.finder.dates(value)
        elif kind in (Kind.AMOUNT, Kind.NUMBER):
            yield from self.finder.numbers(value)
        else:
            for match in self.finder.texts(value, range(len(self.tokens)), _MOSTLY):
                shown = squeeze(self.printed(match.tokens))
                scanned = any(self.tokens[index].confidence < 1 for index in match.tokens)
                misread = scanned and kind is Kind.TEXT and digits(shown) == digits(value)
                if misread or shown == squeeze(value):
                    yield match.tokens

    def place_of(self, cell: Cell, kind: Kind) -> Span | None:
        """A typed value has no box, and is taken to be where it is first printed."""
        printings, boxed = list(self.printings(cell.value, kind)), set(self.under(cell))
        inside = (span for span in printings if boxed.intersection(span))
        return next(inside, None) or sorted(boxed) or next(iter(printings), None)

    def cell(self, value: str, span: Span | None = None) -> Cell:
        if not span:
            return Cell(value=value, text=None, confidence=REMEMBERED, origin="memory")
        page = self._pages[self.tokens[span[0]].page]
        boxes = [self.tokens[i].box for i in span if self.tokens[i].page == page.number]
        return Cell(
            value=value,
            text=self.printed(span),
            confidence=REMEMBERED,
            page=page.number,
            box=page.shown(Box.around(boxes)),
            origin="memory",
        )


def digits(text: str) -> str:
    return "".join(filter(str.isdigit, text))
