"""What a person's approval teaches, and what it gives as labels."""

from dataclasses import replace

import pytest

from tests.books import LINE, bill, typed
from tests.sketches import document
from tests.unit.test_memory import FIRST
from tiltgrid.payables import labels, review


def sent(books, number, sketch=FIRST):
    """Held for review, as its type is in doubt."""
    sketch = sketch.replace("2041", str(2041 + number)).replace("77310", str(77310 + number))
    read = document(sketch)
    return books.send(replace(read, reasons=bill(held=["type_unsure"]).reasons))


def order_of(document):
    cell = document.fields.get("purchase_order")
    return cell and (cell.value, cell.origin)


@pytest.fixture
def corrected(books):
    return books.act(review.approve, sent(books, 0), typed(purchase_order="77310"))


def test_a_lesson_lasts_through_bills_that_memory_got_right(books, corrected):
    for number in range(1, 7):
        following = sent(books, number)
        assert order_of(following) == (str(77310 + number), "memory")
        books.act(review.approve, following)


def test_only_an_approval_teaches(books):
    books.act(review.correct, sent(books, 0), typed(purchase_order="77310"))
    assert order_of(sent(books, 1)) is None


def test_a_revision_replaces_the_lesson(books, corrected):
    books.act(review.revise, corrected, typed(purchase_order=None, customer_number="77310"))
    following = sent(books, 1)
    assert (order_of(following), following.fields["customer_number"].value) == (None, "77311")


@pytest.mark.parametrize("end", ["withdrawn", "erased"])
def test_a_lesson_goes_with_its_approval(books, corrected, end):
    if end == "erased":
        books.erase(corrected, force=True)
    else:
        books.act(review.withdraw, corrected)
    assert books.sql("SELECT * FROM lessons") == []
    assert order_of(sent(books, 1)) is None


def test_duplicates_are_sought_by_the_number_that_memory_reads(books):
    books.act(review.approve, sent(books, 0), typed(invoice_number="77310"))
    copy = books.send(document(FIRST.replace("2041", "9999")))
    assert "duplicate" in [reason.code for reason in copy.reasons]


def label_of(books, document):
    return books.do(labels.record, books.standing(document))


def test_labels_hold_only_what_a_person_must_have_checked(books):
    read = replace(bill(held=["type_unsure"], due_date="2026-04-01", bic="X"), model="m")
    held = books.send(read)
    assert label_of(books, held) is None
    label = label_of(books, books.act(review.approve, held, typed(purchase_order="7", bic=None)))
    booked = (
        "invoice_number",
        "issue_date",
        "currency",
        "seller_name",
        "iban",
        "tax_total",
        "total",
    )
    expected = {name: read.fields[name].value for name in booked}
    assert label["fields"] == expected | {"purchase_order": "7", "bic": None}
    assert label["line_items"] == [LINE]


def test_unseen_bills_and_rows_that_do_not_add_up_give_no_labels(books):
    unseen = books.send(replace(bill(), model="m"))
    assert (unseen.decision, label_of(books, unseen)) == ("approved", None)
    short = bill(held=["type_unsure"], invoice_number="8", lines=[LINE | {"amount": "60.00"}])
    approved = books.act(review.approve, books.send(replace(short, model="m")))
    assert "line_items" not in label_of(books, approved)
