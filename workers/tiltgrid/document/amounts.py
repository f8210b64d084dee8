"""Cells that hold numbers."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from decimal import Decimal

from tiltgrid.document.extraction import Cell, Cells, Document
from tiltgrid.document.fields import HEADER_FIELDS, LINE_CELLS, TAX_CELLS, Kind


def written(number: Decimal, kind: Kind = Kind.AMOUNT) -> str:
    """Trailing zeros go, but for an amount's two decimals."""
    whole, _, fraction = f"{number or Decimal(0):f}".partition(".")
    fraction = fraction.rstrip("0").ljust(2 if kind is Kind.AMOUNT else 0, "0")
    return f"{whole}.{fraction}" if fraction else whole


def number_in(cells: Cells, name: str) -> Decimal | None:
    return Decimal(cells[name].value) if name in cells else None


def column_sum(rows: Iterable[Cells], name: str) -> Decimal:
    return sum((Decimal(row[name].value) for row in rows if name in row), Decimal(0))


def negated(document: Document) -> Document:
    """A credit note that is printed in negatives, in positives."""
    return replace(
        document,
        fields=_negated(document.fields, HEADER_FIELDS),
        tax_lines=tuple(_negated(row, TAX_CELLS) for row in document.tax_lines),
        line_items=tuple(map(_negated_line, document.line_items)),
    )


def _negated(row: Cells, kinds: Mapping[str, Kind]) -> dict[str, Cell]:
    return {
        name: _minus(cell, Kind.AMOUNT) if kinds[name] is Kind.AMOUNT else cell
        for name, cell in row.items()
    }


def _negated_line(row: Cells) -> dict[str, Cell]:
    """The sign of a line is in its quantity or in its price, and only that one turns."""
    line = _negated(row, LINE_CELLS | {"discount": Kind.AMOUNT})
    price = row.get("unit_price")
    if "quantity" in row and not (price and price.value.startswith("-")):
        line["quantity"] = _minus(row["quantity"], Kind.NUMBER)
        line |= {"unit_price": price} if price else {}
    return line


def _minus(cell: Cell, kind: Kind) -> Cell:
    return replace(cell, value=written(Decimal(cell.value).copy_negate(), kind))
