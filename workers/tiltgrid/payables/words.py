"""The words that a bill was read from, packed into one row."""

import json
import zlib
from collections.abc import Sequence
from typing import Any
from uuid import UUID

from sqlalchemy import select
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session
from sqlmodel import col

from tiltgrid.document.page import Box, Page, Word
from tiltgrid.payables.bill_tables import WordsRow

_STEPS = 10_000  # A tenth of a pixel on a page that is 1,000 wide.


def save(session: Session, document_id: UUID, pages: Sequence[Page]) -> None:
    packed = zlib.compress(json.dumps(list(map(_packed, pages)), separators=(",", ":")).encode())
    row = insert(WordsRow).values(document_id=document_id, packed=packed)
    session.execute(row.on_conflict_do_update(index_elements=["document_id"], set_=row.excluded))


def load(
    session: Session, document_id: UUID, numbers: Sequence[int] | None = None
) -> tuple[Page, ...]:
    """The pages with these `numbers`, or all. Bare XML has none."""
    packed = session.scalar(select(col(WordsRow.packed)).filter_by(document_id=document_id))
    pages = json.loads(zlib.decompress(packed)) if packed else []
    return tuple(_page(**page) for page in pages if numbers is None or page["number"] in numbers)


def _packed(page: Page) -> dict[str, Any]:
    lines = [
        [[word.text, *(round(x * _STEPS) for x in (word.confidence, *word.box))] for word in line]
        for line in page.lines
    ]
    to_shown = list(map(float, page.to_shown))
    return {
        "number": page.number,
        "aspect": float(page.aspect),
        "to_shown": to_shown,
        "lines": lines,
    }


def _page(number: int, aspect: float, to_shown: Any, lines: list[list[Any]]) -> Page:
    words = tuple(tuple(_word(*word) for word in line) for line in lines)
    return Page(number=number, aspect=aspect, lines=words, to_shown=tuple(to_shown))


def _word(text: str, confidence: int, *edges: int) -> Word:
    return Word(text, Box(*(edge / _STEPS for edge in edges)), confidence / _STEPS)
