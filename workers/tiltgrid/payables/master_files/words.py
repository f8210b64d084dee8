"""What the words in a master data file mean."""

import re
import tomllib
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files

from tiltgrid.extraction.values.locales import fold

WORDS = tomllib.loads((files(__package__) / "words.toml").read_text("utf-8"))

_REMARK = re.compile(r"[(\[].*?[)\]]")
_NOT_LETTER = re.compile(r"[\W\d_]+")
_LONGEST = 80


@cache
def pattern(source: str) -> re.Pattern[str]:
    return re.compile(source.format_map(WORDS["parts"]))


def key(cell: object) -> str:
    """ "IBAN 2" and "Unit price (EUR)" are the headings "iban" and "unitprice"."""
    if not isinstance(cell, str) or len(cell) > _LONGEST:
        return ""
    return _NOT_LETTER.sub("", _REMARK.sub("", fold(cell)).replace("#", "no").replace("ł", "l"))


def is_total(cell: object) -> bool:
    return bool(pattern(WORDS["total"]).fullmatch(key(cell)))


def columns(cells: Sequence[object], wanted: Mapping[str, Sequence[str]]) -> dict[str, list[int]]:
    """Where the `wanted` columns are. Each names the entries of words.toml that can head it."""
    free = {index: found for index, cell in enumerate(cells) if (found := key(cell))}
    ranked = sorted(
        (rank, order, name, source)
        for order, (name, entries) in enumerate(wanted.items())
        for rank, source in enumerate(s for entry in entries for s in WORDS["columns"][entry])
    )
    places: dict[str, list[int]] = {}
    for *_, name, source in ranked:
        matches = [index for index in free if pattern(source).fullmatch(free[index])]
        if matches and name not in places:
            places[name] = matches
            free = {index: free[index] for index in free if index not in matches}
    return places


def misspelt(text: str) -> str | None:
    """A word that no Western European language could spell."""
    for word in text.split():
        if word.isascii():
            continue
        parts = ({c for c in part if not c.isascii()} for part in _NOT_LETTER.split(word))
        if re.search(WORDS["spelling"]["misread"], word) or not all(map(_is_spelt, parts)):
            return word
    return None


def _is_spelt(letters: set[str]) -> bool:
    letters -= set("ºªµ²³½¼¾")
    return any(letters <= {*one, *one.upper()} for one in WORDS["spelling"]["alphabets"])
