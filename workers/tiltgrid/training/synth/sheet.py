"""A laid-out document: what both the marks and the pictures are made from."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from tiltgrid.training.synth.blocks import Block, Font
from tiltgrid.training.synth.content.bill import Bill
from tiltgrid.training.synth.text import Text


class SetWord(NamedTuple):
    """A word and its box in points."""

    text: Text
    x0: float
    y0: float
    x1: float
    y1: float
    font: Font
    confidence: float = 1.0


@dataclass(frozen=True, kw_only=True)
class Sheets:
    bill: Bill
    language: str
    country: str
    pages: tuple[Block, ...]


def phrases(page: Block) -> Iterator[list[SetWord]]:
    """The words of each run of text."""
    for x, y, text, font in page.runs:
        words, done = [], 0
        for start, word in text.words():
            x += font.width(text.chars[done:start])
            width = font.width(word.chars)
            words.append(SetWord(word, x, y, x + width, y + font.size, font))
            x, done = x + width, start + len(word)
        if words:
            yield words
