"""A document whose words carry their labels, as the generator makes them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from tiltgrid.document.page import Page
from tiltgrid.reading.tokens import Token


@dataclass(frozen=True, slots=True)
class Mark:
    """Characters `start` to `end` of a page's `word`-th word are (part of) a value.

    `name` is a header field, or a table's cell such as `line_items.amount` with its `row`.
    The marks of one printing of a value on a page have the same `printing`.
    """

    word: int
    start: int
    end: int
    name: str
    row: int | None
    printing: int


@dataclass(frozen=True, kw_only=True)
class MarkedDocument:
    """`marks` has one tuple a page; `record` is the same truth in the form of a label file."""

    pages: tuple[Page, ...]
    marks: tuple[tuple[Mark, ...], ...]
    record: dict[str, Any]


def marked_tokens(
    marks: Sequence[Sequence[Mark]], pages: Sequence[Sequence[Token]]
) -> Iterator[tuple[Mark, list[int]]]:
    """Each mark with the tokens that it touches, which count on through the pages."""
    tokens = [token for page in pages for token in page]
    in_word = defaultdict(list)
    for index, token in enumerate(tokens):
        in_word[token.word].append(index)
    for page, own in zip(pages, marks, strict=True):
        for mark in own:
            touched = [
                index
                for index in in_word[page[0].word + mark.word]
                if mark.start - len(tokens[index].text) < tokens[index].offset < mark.end
            ]
            if touched:
                yield mark, touched
