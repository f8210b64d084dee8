"""The forms of output. In each, a document's text stays text."""

import csv
import json
import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from enum import StrEnum
from typing import Annotated, Any

import typer


class Format(StrEnum):
    TABLE = "table"
    JSONL = "jsonl"
    CSV = "csv"


FormatOption = Annotated[Format, typer.Option("--format")]

# Control characters, and the marks that turn text round.
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_NEGATIVE = re.compile(r"-[0-9]+(\.[0-9]+)?")
_FORMULA_STARTS = tuple("=+-@＝＋－＠")


def printable(value: object) -> str:
    """One line that cannot steer a terminal."""
    text = "" if value is None else str(value)
    return _CONTROLS.sub(lambda found: " " if found[0].isspace() else "\ufffd", text)


def print_jsonl(records: Iterable[Mapping[str, Any]]) -> None:
    for record in records:
        print(json.dumps(record), flush=True)


def print_csv(columns: Sequence[str], rows: Iterable[Mapping[str, object]]) -> None:
    writer = csv.writer(sys.stdout)
    writer.writerow(columns)
    writer.writerows([_inert(printable(row.get(name))) for name in columns] for row in rows)


def print_table(columns: Sequence[str], rows: Iterable[Mapping[str, object]]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    headings = (Column(name, overflow="fold") for name in columns)
    table = Table(*headings, box=box.SIMPLE_HEAD, show_edge=False)
    for row in rows:
        table.add_row(*(Text(printable(row.get(name))) for name in columns))
    # Into a pipe or a file, no value is broken over lines.
    Console(width=None if sys.stdout.isatty() else 100_000).print(table)


def _inert(text: str) -> str:
    """An apostrophe keeps a spreadsheet from running a cell as a formula."""
    is_formula = text.lstrip().startswith(_FORMULA_STARTS) and not _NEGATIVE.fullmatch(text)
    return f"'{text}" if is_formula else text
