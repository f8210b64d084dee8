"""A document's text, made safe for a terminal and for a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain

# Control characters, and the marks that turn text round.
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_NEGATIVE = re.compile(r"-[0-9]+(\.[0-9]+)?")
_FORMULA_STARTS = tuple("=+-@＝＋－＠")


def printable(value: object) -> str:
    """One line that cannot steer a terminal."""
    text = "" if value is None else str(value)
    return _CONTROLS.sub(lambda found: " " if found[0].isspace() else "\ufffd", text)


def csv_lines(columns: Sequence[str], rows: Iterable[Mapping[str, object]]) -> Iterator[str]:
    """The header, then each row as it comes."""
    cells = ([_inert(printable(row.get(name))) for name in columns] for row in rows)
    for row in chain([columns], cells):
        line = io.StringIO()
        csv.writer(line).writerow(row)
        yield line.getvalue()


def _inert(text: str) -> str:
    """An apostrophe keeps a spreadsheet from running a cell as a formula."""
    is_formula = text.lstrip().startswith(_FORMULA_STARTS) and not _NEGATIVE.fullmatch(text)
    return f"'{text}" if is_formula else text
