"""Prints results, as `extract` and `submit --wait` both do."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import typer

from tiltgrid.cli.formats import Format, print_csv, print_jsonl, print_table
from tiltgrid.document import flat
from tiltgrid.document.fields import HEADER_FIELDS, TABLES
from tiltgrid.document.plain_text import printable
from tiltgrid.document.request import BILLS, Request
from tiltgrid.document.result import Result

_Row = dict[str, Any]

_ABOUT = ("source", "error", "document_id", "attachment", "pages", "type", "decision", "reasons")
_ANSWER_COLUMNS = ("question", "answer", "confidence", "page", "box", "inferred")


def show(results: Iterable[Result], form: Format, request: Request = BILLS) -> None:
    """Print each result as it comes; exit with 1 at the end if a file failed."""
    with _failures_noted(results) as noted:
        if form is Format.JSONL:
            print_jsonl(noted)
        elif form is Format.CSV:
            columns = _csv_columns(request)
            print_csv(columns, (row for result in noted for row in _csv_rows(result, _flattened)))
        else:
            for result in noted:
                _print_result(result)


def show_answers(results: Iterable[Result], form: Format) -> None:
    if form is not Format.CSV:
        show(results, form)
        return
    with _failures_noted(results) as noted:
        rows = (row for result in noted for row in _csv_rows(result, _answer_rows))
        print_csv(("source", "error", "attachment", *_ANSWER_COLUMNS), rows)


@contextmanager
def _failures_noted(results: Iterable[Result]) -> Iterator[Iterator[Result]]:
    errors = []

    def noted() -> Iterator[Result]:
        for result in results:
            errors.append(result["error"])
            yield result

    yield noted()
    if any(errors):
        raise typer.Exit(1)


def described(error: Mapping[str, str] | None) -> str | None:
    return f"{error['code']}: {error['message']}" if error else None


def _csv_columns(request: Request) -> list[str]:
    answers = [f"answer_{number}" for number, _ in enumerate(request.questions, 1)]
    if schema := request.schema:
        own = [_own(name) if name in schema.fields else name for name in schema.questions]
        return [*_ABOUT, *own, *["line"] * bool(schema.tables), *answers]
    return [*_ABOUT, *HEADER_FIELDS, *flat.LINE_COLUMNS, *answers]


def _own(field: str) -> str:
    """A schema's field keeps its name as a column, unless that says something else."""
    return f"fields.{field}" if field in (*_ABOUT, "line") or field.startswith("answer_") else field


def _csv_rows(result: Result, rows_of: Callable[[_Row], list[_Row]]) -> Iterator[_Row]:
    about = {"source": result["source"], "error": described(result["error"])}
    if not result["documents"]:
        yield about
    for document in result["documents"]:
        yield from (row | about for row in rows_of(document))


def _flattened(document: _Row) -> list[_Row]:
    answers = {f"answer_{n}": row["answer"] for n, row in enumerate(_answer_rows(document), 1)}
    if not document["schema_name"]:
        return [row | answers for row in flat.line_rows(document)]
    fields = {_own(name): value for name, value in flat.values(document["fields"]).items()}
    head = flat.bill_row(document | {"fields": {}}) | fields | answers
    return [
        head | {"line": number} | flat.values(row, f"{table}.")
        for table, rows in document["tables"].items()
        for number, row in enumerate(rows, 1)
    ] or [head]


def _answer_rows(document: _Row) -> list[_Row]:
    rows = []
    for asked in document["answers"]:
        cell = asked["answer"] or {}
        box = " ".join(f"{edge:.3f}" for edge in cell.get("box") or ())
        shown = {"answer": cell.get("value"), "box": box, "inferred": cell.get("inferred") or None}
        rows.append(
            cell | shown | {"attachment": document["attachment"], "question": asked["question"]}
        )
    return rows


def _print_result(result: Result) -> None:
    if result["error"]:
        _print_heading(result["source"], "failed", described(result["error"]))
    for document in result["documents"]:
        pages = ", ".join(map(str, document["pages"]))
        place = (result["source"], document["attachment"], pages and f"page {pages}")
        is_only_asked = document["schema_name"] and not (document["fields"] or document["tables"])
        about = (document["schema_name"] or document["type"], document["decision"])
        _print_heading(*place, *(() if is_only_asked and document["answers"] else about))
        for reason in document["reasons"]:
            print(printable(f" ! {described(reason)}"))
        fields = [
            {"field": name, "value": cell["value"], "confidence": f"{cell['confidence']:.2f}"}
            for name, cell in document["fields"].items()
        ]
        tables = [*(document[table] for table in TABLES), *document["tables"].values()]
        for rows in (fields, *([flat.values(row) for row in table] for table in tables)):
            if rows:
                print_table(_columns_of(rows), rows)
                print()
        if answers := _answer_rows(document):
            print_table(_ANSWER_COLUMNS, answers)
            print()


def _columns_of(rows: list[_Row]) -> list[str]:
    """In the order of the fullest row."""
    return list(dict.fromkeys(name for row in sorted(rows, key=len, reverse=True) for name in row))


def _print_heading(*parts: str | None) -> None:
    typer.secho(" | ".join(printable(part) for part in parts if part), bold=True)
