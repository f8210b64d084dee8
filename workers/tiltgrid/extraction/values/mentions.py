"""Whether a page's text shows a value that is known from elsewhere."""

import re
from decimal import Decimal
from functools import cache

from tiltgrid.extraction.values import locales, numbers

_FIGURE = re.compile(r"\d(?:[\d.,'’]*\d)?")
_MONEY = re.compile(r"(?<![\d.,])\d+(?:[.,'’]\d{3})*[.,]\d\d(?![.,]?\d)")
_MOST_PIECES = 4


def amounts(text: str) -> set[Decimal]:
    """Every value that a figure in the text can have, without its sign."""
    found: set[Decimal] = set()
    for line in text.splitlines():
        figures = list(_FIGURE.finditer(line))
        for index, first in enumerate(figures):
            found.update(numbers.readings(first[0]))
            # "1 234,50" is one figure in pieces.
            for previous, last in zip(
                figures[index:], figures[index + 1 : index + _MOST_PIECES], strict=False
            ):
                if line[previous.end() : last.start()].strip() not in ("", ",", ".", "€"):
                    break
                found.update(numbers.readings(line[first.start() : last.end()]))
    return found


def totals(text: str) -> set[Decimal]:
    """The amounts that are printed right after a caption such as "Grand total"."""
    captions = "|".join(locales.table("captions")["total"])
    after = re.findall(
        rf"\b(?:{captions})[^\w\n]*(?:[a-z]{{3}}[^\w\n]*)?(\d.*)", locales.fold(text)
    )
    return amounts("\n".join(after))


def says(text: str, topic: str) -> bool:
    """Whether the text has one of the words that captions.toml lists for the topic."""
    words = "|".join(locales.table("captions")[topic])
    return re.search(rf"\b(?:{words})\b", locales.fold(text).replace(".", "")) is not None


def has_money(text: str) -> bool:
    return _MONEY.search(text) is not None


def shows(text: str, identifier: str) -> bool:
    """Whether the identifier is printed, however it is spaced, and not as part of a longer one."""
    return re.search(_printed(identifier), locales.fold(text)) is not None


def shows_as_bill_number(text: str, identifier: str) -> bool:
    """Whether the identifier is printed right after a caption such as "Invoice no."."""
    return re.search(_caption() + _printed(identifier), locales.fold(text)) is not None


@cache
def _caption() -> str:
    data = locales.table("captions")
    return rf"\b(?:{'|'.join(data['bill'])})s?(?:[^\w\n]*(?:{'|'.join(data['number'])}))?[^\w\n]*"


def _printed(identifier: str) -> str:
    characters = re.findall(r"[^\W_]", locales.fold(identifier))
    spaced = r"[\W_]{0,3}".join(characters)
    return rf"(?<!\d)(?<!\d[-/.,])0*{spaced}(?![-/.,]?\d)"
