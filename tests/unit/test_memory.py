from dataclasses import replace

import pytest

from tests.sketches import codes, document, values
from tiltgrid.document.extraction import Cell
from tiltgrid.extraction.memory.lesson import Lesson, cues_on
from tiltgrid.extraction.memory.recall import recalled
from tiltgrid.extraction.memory.sheet import Sheet

FIRST = """
{seller_name Nordlicht Papier GmbH}
{seller_address Hafenweg 3, 20457 Hamburg}
Kunde   {buyer_name Elbwerk AG}
Beleg   {invoice_number R-2041}       Auftrag   77310
Datum   {issue_date 14.03.2026}
{d Toner schwarz}       {a 80,00}
{d Papier A4}           {a 20,00}
Netto                  {net_total 100,00}
Steuer                  {tax_total 19,00}
Gesamt                 {total 119,00} €
USt-IdNr. {seller_tax_id DE136695976}
"""
IBAN, OTHER_IBAN = "DE89370400440532013000", "DE02120300000000202051"


def following(sketch):
    """The seller's next bill: other figures, and one row more."""
    changes = {"2041": "2107", "77310": "78002", "14.03": "16.04", "100,00": "200,00"}
    changes |= {"119,00": "238,00", " 19,00": " 38,00", "Netto": "{d Hefter}   {a 100,00}\nNetto"}
    for old, new in changes.items():
        sketch = sketch.replace(old, new)
    return sketch


def typed(value):
    return Cell(value=value, text=None, confidence=1, origin="human")


def taught(first, then=None, rows=None, **corrections):
    read = document(first)
    fields = {**read.fields, **{name: v and typed(v) for name, v in corrections.items()}}
    approved = replace(read, fields={name: cell for name, cell in fields.items() if cell})
    if rows:
        pairs = zip(read.line_items, rows, strict=True)
        approved = replace(
            approved, line_items=tuple({**r, "description": typed(d)} for r, d in pairs)
        )
    lesson, bill = Lesson(read, approved), document(then or following(first))
    sheet = Sheet(bill.read_pages)
    return recalled(bill, sheet, [lesson] if lesson.cues() & cues_on(bill, sheet) else [])


def test_a_value_that_was_missed_is_read_at_its_caption():
    cell = taught(FIRST, purchase_order="77310").fields["purchase_order"]
    assert (cell.value, cell.origin, cell.page) == ("78002", "memory", 1)


def test_a_number_taken_from_the_wrong_place_is_taken_from_the_right_one():
    bill = taught(FIRST, invoice_number="77310")
    assert (bill.fields["invoice_number"].value, bill.decision) == ("78002", "approved")


def test_a_value_that_the_clerk_removed_stays_away():
    first = FIRST.replace("77310", "{purchase_order 77310}")
    assert "purchase_order" not in taught(first, purchase_order=None).fields


def test_a_name_that_ran_on_is_cut_where_the_clerk_cut_it():
    first = FIRST.replace("GmbH}", "GmbH Ihr Partner}")
    assert (
        taught(first, seller_name="Nordlicht Papier GmbH").fields["seller_name"].text
        == "Nordlicht Papier GmbH"
    )


def test_a_logo_that_cannot_be_read_is_named_by_the_sellers_other_signs():
    first = FIRST.replace("{seller_name Nordlicht Papier GmbH}", "{seller_name=0 ND1cht}")
    bill = taught(first, following(first).replace("ND1cht", "N0rht"), seller_name="Nordlicht GmbH")
    assert (bill.fields["seller_name"].value, bill.decision) == ("Nordlicht GmbH", "approved")


def test_approving_an_unsure_bill_makes_the_next_one_sure():
    first = FIRST.replace("{seller_name ", "{seller_name=-3 ").replace("number R", "number=0 R")
    assert codes(document(following(first))) == ["invoice_number_unsure", "seller_name_unsure"]
    assert taught(first).decision == "approved"


def test_the_order_of_day_and_month_and_the_dollar_are_learnt():
    first = """
{seller_name Lumen Works}     Number {invoice_number 5512}
Issued {issue_date 03/04/2026}
{d Lamp}    {a 10.00}
Total ${total 10.00}
"""
    then = first.replace("03/04", "05/06").replace("5512", "5530")
    bill = taught(first, then, issue_date="2026-03-04", currency="NZD")
    assert (bill.fields["issue_date"].value, bill.fields["currency"].value) == ("2026-05-06", "NZD")
    assert bill.decision == "approved"
    in_euros = taught(first, then.replace("$", "€"), issue_date="2026-03-04", currency="NZD")
    assert in_euros.fields["currency"].value == "EUR"


@pytest.mark.parametrize(("printed", "total"), [("238,00", "238.00"), ("288,00", None)])
def test_an_amount_is_taken_from_its_place_only_if_the_sums_hold(printed, total):
    first = FIRST.replace("{total 119,00}", "119,00")
    bill = taught(first, following(first).replace("238,00", printed), total="119.00")
    assert values(bill.fields).get("total") == total
    assert (bill.decision == "approved") == bool(total)


def test_an_amount_or_account_that_is_not_printed_is_never_remembered():
    bill = taught(FIRST, iban=IBAN, tip="5.00")
    assert bill.fields.keys().isdisjoint({"iban", "tip"})


@pytest.mark.parametrize(("printed", "sure"), [(IBAN, True), (OTHER_IBAN, False)])
def test_memory_is_sure_only_of_the_account_that_a_person_approved(printed, sure):
    first = FIRST + f"Konto   {IBAN}\n"
    bill = taught(first, following(first).replace(IBAN, printed), iban=IBAN)
    assert (bill.fields["iban"].value, bill.decision == "approved") == (printed, sure)


def test_a_new_account_is_not_hidden_by_the_old_one():
    first = FIRST + f"IBAN {{iban {IBAN}}}\n"
    then = following(FIRST) + f"bisher {IBAN}\nIBAN {{iban=1 {OTHER_IBAN}}}\n"
    assert taught(first, then).fields["iban"].value == OTHER_IBAN


@pytest.mark.parametrize("tax_id", ["{seller_tax_id DE811907980}", ""])
def test_another_seller_with_the_same_program_learns_nothing(tax_id):
    then = following(FIRST).replace("{seller_tax_id DE136695976}", tax_id)
    then = then.replace("Nordlicht Papier", "Südwind Druck").replace("Hafenweg 3", "Am Markt 9")
    then = then.replace("Elbwerk AG", "Nordlicht Papier GmbH")
    bill = taught(FIRST, then, invoice_number="77310")
    assert bill.fields == document(then).fields


def test_descriptions_end_where_the_clerk_ended_them():
    first = FIRST.replace("{a 80,00}", "{a 80,00}\n{d Lager Nord}").replace(
        "{a 20,00}", "{a 20,00}\n{d Lager West}"
    )
    then = following(first).replace("Toner schwarz", "Tinte blau   ")
    assert document(then).line_items[0]["description"].value == "Tinte blau Lager Nord"
    bill = taught(first, then, rows=["Toner schwarz", "Papier A4"])
    assert [row["description"].value for row in bill.line_items] == [
        "Tinte blau",
        "Papier A4",
        "Hefter",
    ]


def test_one_mended_row_does_not_redraw_a_longer_table():
    first = FIRST.replace("{d Papier A4}           {a 20,00}\n", "")
    first = first.replace("{a 80,00}", "{a 100,00}\n{d Lager Nord}")
    assert taught(first, rows=["Toner schwarz"]).line_items == document(following(first)).line_items
    (row,) = taught(first, first.replace("2041", "2042"), rows=["Toner schwarz"]).line_items
    assert row["description"].value == "Toner schwarz"
