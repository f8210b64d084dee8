"""A published document as rows of plain values."""

from collections.abc import Mapping
from typing import Any

from tiltgrid.document.fields import LINE_CELLS

LINE_COLUMNS = ("line", *(f"line_{name}" for name in LINE_CELLS))


def values(cells: Mapping[str, Any], prefix: str = "") -> dict[str, str]:
    return {prefix + name: cell["value"] for name, cell in cells.items()}


def bill_row(document: Mapping[str, Any]) -> dict[str, Any]:
    return {
        **document,
        **values(document["fields"]),
        "pages": " ".join(map(str, document["pages"])),
        "reasons": " ".join(reason["code"] for reason in document["reasons"]),
    }


def line_rows(document: Mapping[str, Any]) -> list[dict[str, Any]]:
    """A row a line item, each with its document's fields; one row where there are no items."""
    bill = bill_row(document)
    lines = enumerate(document["line_items"], 1)
    return [bill | {"line": number} | values(row, "line_") for number, row in lines] or [bill]
