"""Documents to typed rows and back, exactly."""

import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import asdict, fields
from datetime import date
from decimal import Decimal
from typing import Any, TypeVar
from uuid import UUID

from sqlalchemy import select, tuple_
from sqlalchemy.orm import Session
from sqlmodel import col

from tiltgrid.document.extraction import Cell, Cells, Document, Reason
from tiltgrid.document.fields import HEADER_FIELDS, TABLES, Kind
from tiltgrid.document.page import Box
from tiltgrid.payables.revision_tables import (
    DocumentRow,
    FieldRow,
    LineItemRow,
    PartRow,
    TableRow,
    TaxLineRow,
)

Part = TypeVar("Part", bound=PartRow)

_TABLE_ROWS: dict[str, type[TableRow]] = {"line_items": LineItemRow, "tax_lines": TaxLineRow}
_NUMERIC = (Kind.AMOUNT, Kind.NUMBER)
_DECIMAL = re.compile(r"-?[0-9]{1,1000}(\.[0-9]{1,1000})?")


def save(session: Session, job_id: UUID, position: int, document: Document) -> None:
    session.add(
        DocumentRow(
            id=document.document_id,
            revision=document.revision,
            job_id=job_id,
            position=position,
            model=document.model,
            type=document.type,
            attachment=document.attachment,
            pages=list(document.pages),
            decision=document.decision,
            reasons=[asdict(reason) for reason in document.reasons],
        )
    )
    session.flush()  # The other rows refer to this one.
    key: dict[str, Any] = {"document_id": document.document_id, "revision": document.revision}
    session.add_all(
        FieldRow(**key, position=index, **_field_columns(name, cell))
        for index, (name, cell) in enumerate(document.fields.items())
    )
    for table, row_type in _TABLE_ROWS.items():
        session.add_all(
            row_type(**key, position=index, **_row_columns(TABLES[table], cells))
            for index, cells in enumerate(getattr(document, table))
        )


def load(session: Session, job_id: UUID) -> tuple[Document, ...]:
    """The newest revision of each of the job's documents."""
    revisions = select(DocumentRow).filter_by(job_id=job_id).order_by("position", "revision")
    newest = {row.id: row for row in session.scalars(revisions)}.values()
    keys = [(row.id, row.revision) for row in newest]
    header = _parts(session, FieldRow, keys)
    tables = {table: _parts(session, row_type, keys) for table, row_type in _TABLE_ROWS.items()}
    return tuple(
        Document(
            document_id=row.id,
            revision=row.revision,
            model=row.model,
            type=row.type,
            attachment=row.attachment,
            pages=tuple(row.pages),
            reasons=tuple(Reason(**reason) for reason in row.reasons),
            fields={field.name: _cell(vars(field)) for field in header[row.id]},
            tax_lines=_rows(tables["tax_lines"][row.id]),
            line_items=_rows(tables["line_items"][row.id]),
        )
        for row in newest
    )


def _number(value: str) -> Decimal | None:
    return Decimal(value) if _DECIMAL.fullmatch(value) else None


def _date(value: str) -> date | None:
    with suppress(ValueError):
        return date.fromisoformat(value)
    return None


def _field_columns(name: str, cell: Cell) -> dict[str, Any]:
    kind = HEADER_FIELDS.get(name)
    return asdict(cell) | {
        "name": name,
        "box": cell.box and [float(edge) for edge in cell.box],
        "number": _number(cell.value) if kind in _NUMERIC else None,
        "date": _date(cell.value) if kind is Kind.DATE else None,
    }


def _row_columns(kinds: dict[str, Kind], cells: Cells) -> dict[str, Any]:
    typed = {
        name: _number(cell.value) if kinds[name] in _NUMERIC else cell.value
        for name, cell in cells.items()
        if name in kinds
    }
    return typed | {"cells": {name: asdict(cell) for name, cell in cells.items()}}


def _parts(
    session: Session, row_type: type[Part], keys: list[tuple[UUID, int]]
) -> dict[UUID, list[Part]]:
    key = tuple_(col(row_type.document_id), col(row_type.revision))
    parts = defaultdict(list)
    for part in session.scalars(select(row_type).where(key.in_(keys)).order_by("position")):
        parts[part.document_id].append(part)
    return parts


def _cell(stored: dict[str, Any]) -> Cell:
    values = {field.name: stored[field.name] for field in fields(Cell)}
    values["box"] = stored["box"] and Box(*stored["box"])
    return Cell(**values)


def _rows(rows: list[TableRow]) -> tuple[Cells, ...]:
    return tuple({name: _cell(cell) for name, cell in row.cells.items()} for row in rows)
