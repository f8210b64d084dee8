"""The forms of output. In each, a document's text stays text."""

import json
import sys
from collections.abc import Iterable, Mapping, Sequence
from enum import StrEnum
from typing import Annotated, Any

import typer

from tiltgrid.document.plain_text import csv_lines
from tiltgrid.document.plain_text import printable as printable


class Format(StrEnum):
    TABLE = "table"
    JSONL = "jsonl"
    CSV = "csv"


FormatOption = Annotated[Format, typer.Option("--format")]


def print_records(
    form: Format, columns: Sequence[str], records: Iterable[Mapping[str, Any]]
) -> None:
    """JSON lines hold each record whole, and the others its `columns`."""
    if form is Format.JSONL:
        print_jsonl(records)
    else:
        (print_csv if form is Format.CSV else print_table)(columns, records)


def print_jsonl(records: Iterable[Mapping[str, Any]]) -> None:
    for record in records:
        print(json.dumps(record), flush=True)


def print_csv(columns: Sequence[str], rows: Iterable[Mapping[str, object]]) -> None:
    sys.stdout.writelines(csv_lines(columns, rows))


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
