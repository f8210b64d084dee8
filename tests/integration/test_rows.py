from dataclasses import replace
from datetime import date
from decimal import Decimal

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import text
from sqlmodel import SQLModel

from tiltgrid.document.extraction import Cell, Document, Reason
from tiltgrid.document.fields import HEADER_FIELDS, LINE_CELLS, TAX_CELLS
from tiltgrid.document.page import Box
from tiltgrid.payables import revisions

AWKWARD = [
    *("", "a\0b", "\uffff0000", "\ud800", "'); DROP TABLE fields; --", "\\u0000 \\ 😀"),
    *("-0.00", "007", "1.2300", "9" * 2000, "1e999999", "NaN", "2026-03", "2026-02-30"),
]


def cell(value):
    box = Box(0.1, 1 / 3, 0.7000000000000001, 1)
    return Cell(value=value, text=value, confidence=2 / 3, page=2, box=box, origin="bertgrid")


def stored(queue, job_id, *documents):
    with queue.database.transaction() as session:
        for position, document in documents:
            revisions.save(session, job_id, position, document)
    with queue.database.transaction() as session:
        return tuple(revisions.load(session, [job_id])[job_id])


def test_every_value_comes_back_exactly_and_in_order(queue, accept):
    derived = Cell(value="1", text=None, confidence=0.0, origin="derived")
    documents = [
        Document(
            type="invoice",
            model="m",
            attachment=value,
            pages=(2, 1),
            reasons=(Reason("code", value),),
            fields=dict.fromkeys([*reversed(HEADER_FIELDS), "custom"], cell(value))
            | {"tip": derived},
            tax_lines=(dict.fromkeys(TAX_CELLS, cell(value)), {}),
            line_items=({"amount": derived}, dict.fromkeys([*LINE_CELLS, "custom"], cell(value))),
        )
        for value in AWKWARD
    ]
    loaded = stored(queue, accept(), *enumerate(documents))
    assert loaded == tuple(documents)
    assert list(loaded[0].fields) == list(documents[0].fields)


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("SELECT number FROM fields WHERE name = 'total'", Decimal("12345678901234567.891")),
        ("SELECT number FROM fields WHERE name = 'invoice_number'", None),
        ("SELECT date FROM fields WHERE name = 'due_date'", date(2026, 3, 4)),
        ("SELECT quantity * unit_price FROM line_items WHERE description = 'Ink'", Decimal("-0.3")),
        ("SELECT rate FROM tax_lines", Decimal("7.7")),
    ],
)
def test_sql_sees_numbers_and_dates(queue, accept, query, expected):
    header = {"total": "12345678901234567.891", "invoice_number": "17", "due_date": "2026-03-04"}
    line = {"description": "Ink", "quantity": "3", "unit_price": "-0.1"}
    document = Document(
        type="invoice",
        fields={name: cell(value) for name, value in header.items()},
        line_items=({name: cell(value) for name, value in line.items()},),
        tax_lines=({"rate": cell("7.7")},),
    )
    stored(queue, accept(), (0, document))
    with queue.database.transaction() as session:
        assert session.execute(text(query)).scalar_one() == expected


def test_the_newest_revision_is_the_result(queue, accept):
    first = Document(type="invoice", fields={"total": cell("1")})
    second = replace(first, revision=2, fields={"tip": cell("2")})
    assert stored(queue, accept(), (0, second), (0, first)) == (second,)


def test_the_migrations_make_the_tables_that_the_code_declares(queue):
    queue.database.migrate()  # A second run changes nothing.
    checks = text("SELECT conname FROM pg_constraint WHERE contype = 'c' AND conrelid <> 0")
    with queue.database.transaction() as session:
        context = MigrationContext.configure(session.connection())
        assert compare_metadata(context, SQLModel.metadata) == []
        made = set(session.scalars(checks))
    tables = SQLModel.metadata.tables.values()
    assert made == {c.name for table in tables for c in table.constraints if hasattr(c, "sqltext")}
