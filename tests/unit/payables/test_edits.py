from dataclasses import replace

import pytest

from tests.books import IBAN, LINE, bill, cells, typed
from tests.sketches import values
from tiltgrid.document.page import Box
from tiltgrid.extraction.values.style import UNSETTLED, Conventions
from tiltgrid.payables.edits import Editor, Edits, RowEdit
from tiltgrid.payables.typed import Typed

GERMAN = Conventions(",", True, "DE")


def edited(edits, document=None, conventions=UNSETTLED):
    editor = Editor(document or bill(), lambda: conventions)
    return editor.apply(edits), editor.faults


@pytest.mark.parametrize(
    ("name", "entry", "value"),
    [
        ("total", Typed(text="1.234,50 €"), "1234.50"),
        ("total", Typed(text="1,234.50"), "1234.50"),
        ("total", Typed(text="12.5"), "12.50"),
        ("total", Typed(text="12,-"), "12.00"),
        ("total", Typed(text="0"), "0.00"),
        ("total", Typed(text="1.234"), "1234.00"),
        ("total", Typed(value="1.234"), "1.234"),
        ("discount_total", Typed(text="-5,00"), "5.00"),
        ("issue_date", Typed(text="4. März 26"), "2026-03-04"),
        ("issue_date", Typed(text="2026-03-04"), "2026-03-04"),
        ("currency", Typed(text="usd"), "USD"),
        ("currency", Typed(text="€"), "EUR"),
        ("iban", Typed(text="IBAN: de89 3704 0044 0532 0130 00"), IBAN),
        ("seller_tax_id", Typed(text="USt-IdNr. DE 136 695 976"), "DE136695976"),
        ("invoice_number", Typed(text=" 007 "), "007"),
        ("seller_name", Typed(text="A\n<b>B</b>"), "A <b>B</b>"),
        ("seller_name", Typed(text=" "), None),
    ],
)
def test_an_entry_is_read_by_its_kind(name, entry, value):
    document, faults = edited(Edits(fields={name: entry}), conventions=GERMAN)
    assert (values(document.fields).get(name), faults) == (value, {})


@pytest.mark.parametrize(
    ("name", "entry", "fault"),
    [
        ("total", Typed(text="1.234"), "may be 1234 or 1.234"),
        ("total", Typed(text="12,50 1"), "not a number"),
        ("total", Typed(text="1e5"), "not a number"),
        ("total", Typed(text="9" * 40), "not a number"),
        ("total", Typed(value="1,5"), "not a number"),
        ("issue_date", Typed(text="03/04/2026"), "may be 2026-04-03 or 2026-03-04"),
        ("issue_date", Typed(text="2026-02-30"), "not a date"),
        ("issue_date", Typed(text="March 2026"), "not a date"),
        ("currency", Typed(text="$"), "not a currency"),
        ("iban", Typed(text=IBAN[:-1] + "1"), "checksum"),
        ("seller_name", Typed(text="a\0b"), "control character"),
        ("totals", Typed(text="1"), "no field"),
        ("total", Typed(text="1", page=2), "no page 2"),
        ("total", Typed(text="1", page=1, box=Box(0.5, 0, 0.4, 1)), "A box"),
    ],
)
def test_an_entry_that_is_unclear_is_named_and_changes_nothing(name, entry, fault):
    before = bill()
    document, faults = edited(Edits(fields={name: entry}), before)
    assert document == before
    assert fault in faults[f"fields.{name}"]


def test_confirming_a_value_keeps_its_place():
    read = replace(cells({"total": "119.00"})["total"], page=1, box=Box(0, 0, 1, 1))
    document, _ = edited(typed(total="119"), replace(bill(), fields={"total": read}))
    assert document.fields["total"] == replace(read, origin="human", confidence=1)


def test_a_credit_notes_total_is_positive_as_it_is_clicked():
    document, _ = edited(replace(typed(total="119.00 CR"), type="credit_note"))
    assert document.fields["total"].value == "119.00"


def test_rows_are_moved_changed_added_and_dropped():
    before = bill(lines=[LINE, {"amount": "1.00"}, {"amount": "2.00"}])
    rows = [
        RowEdit(row=2),
        RowEdit(row=0, cells={"quantity": Typed(text="0,125"), "description": None}),
        RowEdit(cells={"amount": Typed(text="3")}),
        RowEdit(),
        RowEdit(row=3),
    ]
    document, faults = edited(Edits(line_items=rows), before)
    moved, changed, added = document.line_items
    assert moved == before.line_items[2]
    assert values(changed) == {"quantity": "0.125", "unit_price": "25.00", "amount": "100.00"}
    assert [cell.origin for cell in changed.values()] == ["human", "bertgrid", "bertgrid"]
    assert (values(added), list(faults)) == ({"amount": "3.00"}, ["line_items.4"])


def test_derived_sums_follow_what_they_came_from():
    before = bill()
    derived = {n: replace(before.fields[n], origin="derived") for n in ("net_total", "tax_total")}
    taxes = [RowEdit(cells={"amount": Typed(text="38")})]
    edits = replace(typed(total="238"), tax_lines=taxes)
    document, _ = edited(edits, replace(before, fields=before.fields | derived))
    assert values(document.fields).items() >= {("net_total", "200.00"), ("tax_total", "38.00")}
