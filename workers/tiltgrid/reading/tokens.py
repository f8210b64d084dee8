"""A page serialised line by line into tokens, the parts of words that can be values."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from tiltgrid.document.page import Box, Page

# `Nr.:12345`, `€12.50` and `01.02.202412:30` each hold a value beside something else.
_TOKEN = re.compile(
    r"""\d{1,2}[./-]\d{1,2}[./-](?:20\d\d|\d\d(?!\d))
      | \d+(?:[.,'’‘′´`ʼ:/-]\d+)*
      | [^\W\d_]+\.?:?
      | (\S)\1*""",
    re.VERBOSE,
)
_PHRASE_GAP = 1.1  # in text heights


@dataclass(frozen=True, slots=True)
class Token:
    """`line`, `phrase` and `word` count on through all pages; a phrase ends at a wide gap."""

    text: str
    box: Box
    page: int
    line: int
    phrase: int
    word: int
    offset: int
    confidence: float


def tokenise(pages: Iterable[Page]) -> list[list[Token]]:
    """One list of tokens for each page."""
    tokenised: list[list[Token]] = []
    line_count = phrase_count = word_count = -1
    for page in pages:
        tokenised.append([])
        for line in page.lines:
            line_count += 1
            right = -float("inf")
            for word in line:
                word_count += 1
                gap = (word.box.x0 - right) * page.aspect
                phrase_count += gap > _PHRASE_GAP * (word.box.y1 - word.box.y0)
                right = word.box.x1
                place = (page.number, line_count, phrase_count, word_count)
                for part in _TOKEN.finditer(word.text):
                    box = word.box.part(*part.span(), len(word.text))
                    tokenised[-1].append(Token(part[0], box, *place, part.start(), word.confidence))
    return tokenised


def join(tokens: Iterable[Token]) -> str:
    """The tokens as printed: a space between words, none inside one."""
    text, word = "", None
    for token in tokens:
        text += token.text if word in (None, token.word) else f" {token.text}"
        word = token.word
    return text
