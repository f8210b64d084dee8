"""Prints results, as `extract` and `submit --wait` both do."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import typer

from tiltgrid.cli.formats import Format, print_csv, print_jsonl, print_table
from tiltgrid.document import flat
from tiltgrid.document.fields import HEADER_FIELDS, TABLES
from tiltgrid.document.plain_text import printable
from tiltgrid.document.result import Result

_ABOUT = ("source", "error", "document_id", "attachment", "pages", "type", "decision", "reasons")
_CSV_COLUMNS = (*_ABOUT, *HEADER_FIELDS, *flat.LINE_COLUMNS)


def show(results: Iterable[Result], form: Format) -> None:
    """Print each result as it comes; exit with 1 at the end if a file failed."""
    errors = []

    def noted() -> Iterator[Result]:
        for result in results:
            errors.append(result["error"])
            yield result

    if form is Format.JSONL:
        print_jsonl(noted())
    elif form is Format.CSV:
        print_csv(_CSV_COLUMNS, (row for result in noted() for row in _csv_rows(result)))
    else:
        for result in noted():
            _print_result(result)
    if any(errors):
        raise typer.Exit(1)


def described(error: Mapping[str, str] | None) -> str | None:
    return f"{error['code']}: {error['message']}" if error else None


def _csv_rows(result: Result) -> Iterator[dict[str, Any]]:
    about = {"source": result["source"], "error": described(result["error"])}
    if not result["documents"]:
        yield about
    for document in result["documents"]:
        yield from (about | row for row in flat.line_rows(document))


def _print_result(result: Result) -> None:
    if result["error"]:
        _print_heading(result["source"], "failed", described(result["error"]))
    for document in result["documents"]:
        pages = ", ".join(map(str, document["pages"]))
        place = (result["source"], document["attachment"], pages and f"page {pages}")
        _print_heading(*place, document["type"], document["decision"])
        for reason in document["reasons"]:
            print(printable(f" ! {described(reason)}"))
        print_table(
            ("field", "value", "confidence"),
            (
                {"field": name, "value": cell["value"], "confidence": f"{cell['confidence']:.2f}"}
                for name, cell in document["fields"].items()
            ),
        )
        for table, names in TABLES.items():
            if rows := [flat.values(row) for row in document[table]]:
                print()
                print_table([name for name in names if any(name in row for row in rows)], rows)
        print()


def _print_heading(*parts: str | None) -> None:
    typer.secho(" | ".join(printable(part) for part in parts if part), bold=True)
