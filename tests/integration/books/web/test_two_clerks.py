"""The browser's clerk and ann, who works over the API, have one bill open."""

from tests.books import typed
from tiltgrid.payables import review as actions
from tiltgrid.payables.edits import Edits, RowEdit
from tiltgrid.payables.typed import Typed

ROWS = [{"description": name, "amount": "25.00"} for name in ("Ink", "Pens", "Tape", "Glue")]


def test_both_clerks_changes_are_kept(clerk, review, hold, books):
    document = review(hold(lines=ROWS))
    clerk.type("fields.invoice_number", "Mine-1")
    clerk.type("line_items.description", "Red ink", row=0)
    clerk.type("line_items.description", "Blue tape", row=2)
    clerk.all(".line_items .remove")[3].click()
    clerk.reasons()
    rows = [RowEdit(row=1), RowEdit(row=2, cells={"amount": Typed(text="50")}), RowEdit(row=3)]
    hers = Edits(fields={"buyer_name": Typed(text="Hers AG")}, line_items=rows)
    books.act(actions.correct, document, hers)

    clerk.do("approve")
    clerk.sees("Corrected by ann", ".conflict")
    clerk.sees("Buyer name: Kunde AG Hers AG", ".conflict")
    clerk.do("approve")
    clerk.sees("First see what has changed", "#notices")
    assert books.standing(document).revision == 2
    clerk.click(".conflict .keep")
    clerk.do("approve")
    clerk.sees("Nothing to review")

    saved = books.newest(document).document
    assert [saved.fields[n].value for n in ("invoice_number", "buyer_name")] == [
        "Mine-1",
        "Hers AG",
    ]
    lines = [(row["description"].value, row["amount"].value) for row in saved.line_items]
    assert lines == [("Pens", "25.00"), ("Blue tape", "50.00"), ("Red ink", "25.00")]


def test_typing_goes_on_when_the_bill_is_approved_meanwhile(clerk, review, hold, books):
    document = review(hold())
    books.act(actions.approve, document, typed(invoice_number="Hers-1"))
    clerk.type("fields.invoice_number", "Mine")
    clerk.sees("Approved by ann", ".conflict")
    clerk.press("-1")
    assert clerk.value("fields.invoice_number") == "Mine-1"
    clerk.click(".conflict .discard")
    clerk.sees("Approved for the ERP")
    assert clerk.value("fields.invoice_number") == "Hers-1"
    assert books.told() == [("approved", 2)]


def test_entries_outlast_a_look_at_another_bill(clerk, review, hold, books):
    first, second = hold(), hold(invoice_number="N2")
    review(first)
    clerk.type("fields.buyer_name", "Mine AG")
    clerk.do("skip")
    clerk.at_bill(second.document_id)
    books.act(actions.correct, first, typed(invoice_number="Hers-1"))
    clerk.do("skip")
    clerk.sees("Corrected by ann", ".conflict")
    assert clerk.value("fields.buyer_name") == "Mine AG"
    assert clerk.value("fields.invoice_number") == "Hers-1"
