"""Prints results, as `extract` and `submit --wait` both do."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import typer

from tiltgrid.cli.formats import Format, print_csv, print_jsonl, print_table, printable
from tiltgrid.document.fields import HEADER_FIELDS, LINE_CELLS, TABLES
from tiltgrid.document.result import Result

_ABOUT = ("source", "error", "document_id", "attachment", "pages", "type", "decision", "reasons")
_CSV_COLUMNS = (*_ABOUT, *HEADER_FIELDS, "line", *(f"line_{name}" for name in LINE_CELLS))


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


def _values(cells: Mapping[str, Any], prefix: str = "") -> dict[str, str]:
    return {prefix + name: cell["value"] for name, cell in cells.items()}


def _csv_rows(result: Result) -> Iterator[dict[str, Any]]:
    """A row a line item, each with its document's fields; one row where there are no items."""
    about = {"source": result["source"], "error": described(result["error"])}
    if not result["documents"]:
        yield about
    for document in result["documents"]:
        header = about | document | _values(document["fields"])
        header["pages"] = " ".join(map(str, document["pages"]))
        header["reasons"] = " ".join(reason["code"] for reason in document["reasons"])
        lines = enumerate(document["line_items"], 1)
        yield from [header | {"line": n} | _values(row, "line_") for n, row in lines] or [header]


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
            if rows := [_values(row) for row in document[table]]:
                print()
                print_table([name for name in names if any(name in row for row in rows)], rows)
        print()


def _print_heading(*parts: str | None) -> None:
    typer.secho(" | ".join(printable(part) for part in parts if part), bold=True)
