import numpy as np
import pytest

from tests.sketches import page_of
from tiltgrid.models.bertgrid.tensors import COLUMN
from tiltgrid.reading.tokens import join, tokenise
from tiltgrid.training.alignment import align
from tiltgrid.training.targets import ONE_OF, UNKNOWN, YES

[TOKENS] = tokenise(
    [
        page_of("""
Nordlicht Papler GmbH              Kontor Elbe AG
Hafenweg 3                         Deichtor 9
20457 Hamburg                      20457 Hamburg
Rechnung Nr.:R-2041     Auftrag R-2047     14. März 2026
1    Toner schwarz      2     617,25     1.234,50
     mit Chip
2    Papier             1     234,56       234,56
Summe                                    1.469,06
Zu zahlen                                1.469,06
MwSt                                       234,56
""")
    ]
)


def marked(record, name, label=YES):
    classes = align({"fields": {}} | record, TOKENS).classes
    return [TOKENS[index] for index in np.flatnonzero(classes[:, COLUMN[name]] == label)]


@pytest.mark.parametrize(
    ("name", "label", "printed"),
    [
        ("seller_name", ["Nordlicht Papier GmbH"], "Nordlicht Papler GmbH"),
        ("invoice_number", "R-2041", "R-2041"),
        ("issue_date", "2026-03-14", "14. März 2026"),
        ("net_total", "1234.50", "1.234,50"),
    ],
)
def test_a_value_is_found_as_it_is_printed(name, label, printed):
    assert join(marked({"fields": {name: label}}, name)) == printed


def test_an_address_stays_in_its_column():
    found = marked({"fields": {"seller_address": "Deichtor 9, 20457 Hamburg"}}, "seller_address")
    assert join(found) == "Deichtor 9 20457 Hamburg"
    assert all(token.box.x0 > 0.3 for token in found)


def test_a_repeated_amount_is_one_of_its_places():
    assert len(marked({"fields": {"total": "1469.06"}}, "total", ONE_OF)) == 2


@pytest.mark.parametrize(
    ("fields", "unknown"),
    [({}, len(TOKENS)), ({"total": "7.77"}, len(TOKENS)), ({"total": None}, 0)],
)
def test_only_a_label_of_null_teaches_absence(fields, unknown):
    assert len(marked({"fields": fields}, "total", UNKNOWN)) == unknown


def test_rows_take_their_cells_and_leave_the_header_its_own():
    record = {
        "fields": {"tax_total": "234.56"},
        "line_items": [
            {"description": "Toner schwarz mit Chip", "quantity": "2", "amount": "1234.50"},
            {"description": "Papier", "quantity": "1", "unit_price": "234.56", "amount": "234.56"},
        ],
    }
    assert join(marked(record, "line_items.description")) == "Toner schwarz mit Chip Papier"
    assert [(t.line, t.box.x0 > 0.2) for t in marked(record, "line_items.quantity")] == [
        (4, True),
        (6, True),
    ]
    assert [t.box.x0 > 0.4 for t in marked(record, "line_items.amount")] == [True, True]
    assert [t.line for t in marked(record, "tax_total")] == [9]
    assert {t.line for t in marked(record, "row_start")} == {4, 6}
