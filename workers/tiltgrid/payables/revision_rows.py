"""A document's cells as typed rows, and back exactly."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import fields
from datetime import date
from decimal import Decimal
from typing import Any

from tiltgrid.document.extraction import Answer, Cell, Cells
from tiltgrid.document.fields import HEADER_FIELDS, Kind
from tiltgrid.document.page import Box

_NUMERIC = (Kind.AMOUNT, Kind.NUMBER)
_DECIMAL = re.compile(r"-?[0-9]{1,1000}(\.[0-9]{1,1000})?")
_CELL_KEYS = tuple(field.name for field in fields(Cell))


def field_columns(name: str, cell: Cell) -> dict[str, Any]:
    kind = HEADER_FIELDS.get(name)
    own = {
        key: value for key, value in vars(cell).items() if key != "inferred"
    }  # A bill's never are.
    return own | {
        "name": name,
        "box": cell.box and [float(edge) for edge in cell.box],
        "number": _number(cell.value) if kind in _NUMERIC else None,
        "date": _date(cell.value) if kind is Kind.DATE else None,
    }


def row_columns(kinds: Mapping[str, Kind], cells: Cells) -> dict[str, Any]:
    typed = {
        name: _number(cell.value) if kinds[name] in _NUMERIC else cell.value
        for name, cell in cells.items()
        if name in kinds
    }
    return dict.fromkeys(kinds) | typed | {"cells": {n: vars(c) for n, c in cells.items()}}


def cell_of(stored: Mapping[Any, Any]) -> Cell:
    values = {key: stored[key] for key in _CELL_KEYS if key in stored}
    values["box"] = stored["box"] and Box(*stored["box"])
    return Cell(**values)


def answer_of(stored: Mapping[str, Any]) -> Answer:
    return Answer(stored["question"], stored["answer"] and cell_of(stored["answer"]))


def cells_of(row: Mapping[Any, Any]) -> Cells:
    return {name: cell_of(cell) for name, cell in row["cells"].items()}


def _number(value: str) -> Decimal | None:
    return Decimal(value) if _DECIMAL.fullmatch(value) else None


def _date(value: str) -> date | None:
    with suppress(ValueError):
        return date.fromisoformat(value)
    return None
