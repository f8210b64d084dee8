"""A document whose words carry their labels, as the generator makes them."""

from dataclasses import dataclass
from typing import Any

from tiltgrid.document.page import Page


@dataclass(frozen=True, slots=True)
class Mark:
    """Characters `start` to `end` of a page's `word`-th word are (part of) a value.

    `name` is a header field, or a table's cell such as `line_items.amount` with its `row`.
    """

    word: int
    start: int
    end: int
    name: str
    row: int | None = None


@dataclass(frozen=True, kw_only=True)
class MarkedDocument:
    """`marks` has one tuple a page; `record` is the same truth in the form of a label file."""

    pages: tuple[Page, ...]
    marks: tuple[tuple[Mark, ...], ...]
    record: dict[str, Any]
