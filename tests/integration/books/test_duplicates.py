from dataclasses import replace
from functools import partial

import pytest

from tests.books import OUR_VAT, bill, together, typed
from tests.sketches import codes, page_of
from tests.unit.einvoice.bills import cii, ubl
from tiltgrid.payables import review
from tiltgrid.payables.errors import UnconfirmedError
from tiltgrid.reading.einvoice.invoice import parse

RECEIPT = {"type": "receipt", "invoice_number": None, "seller_tax_id": None}


def on_page(document, text):
    return replace(document, read_pages=(page_of(text),))


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ({}, {}),
        ({}, {"seller_name": "MUELLER u. SOHNE Bürobedarf", "seller_tax_id": None}),
        ({}, {"seller_name": "Miiller", "seller_tax_id": "DE136695970"}),
        ({}, {"seller_name": "Miiller", "seller_tax_id": "201/113/40209"}),
        ({}, {"invoice_number": "r 2O26-l7", "total": "119"}),
        ({}, {"type": "receipt"}),
        ({}, {"invoice_number": None, "type": "receipt"}),
        ({}, {"issue_date": "2026-04-01", "total": "124.00", "seller_name": "M & S"}),
        ({}, {"issue_date": "2026-04-01", "seller_tax_id": None}),
        (RECEIPT, RECEIPT | {"seller_name": "Mueller + Soehne"}),
    ],
)
@pytest.mark.parametrize("order", [1, -1])
def test_a_second_copy_is_held(books, first, second, order):
    sent = [books.send(bill(**values)) for values in (first, second)[::order]]
    assert ["duplicate" in codes(one) for one in sent] == [False, True]
    assert len(books.events()) == 1


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ({}, {"issue_date": "2027-03-04"}),
        ({}, {"invoice_number": "R-2026/18"}),
        ({}, {"type": "credit_note"}),
        ({}, {"seller_name": "Other Ltd", "seller_tax_id": OUR_VAT}),
        ({}, {"seller_name": "Other Ltd", "seller_tax_id": None, "total": "120.00"}),
        ({"type": "receipt"}, {"type": "receipt", "issue_date": "2026-03-05"}),
        (RECEIPT, RECEIPT | {"seller_name": "Bakery"}),
        (RECEIPT, RECEIPT | {"total": "119.01"}),
    ],
)
def test_another_bill_is_not_held(books, first, second):
    assert [codes(books.send(bill(**values))) for values in (first, second)] == [[], []]


def test_xml_in_either_syntax_and_a_scan_are_one_bill(books):
    sent = [parse(ubl().encode()), parse(cii().encode()), bill(seller_tax_id=None)]
    assert [codes(books.send(one)) for one in sent] == [[], ["duplicate"], ["duplicate"]]


def test_the_same_file_is_held_though_its_first_reading_was_corrected(books):
    receipt = bill(**RECEIPT, issue_date=None, total="719.00", held=["issue_date_missing"])
    misread = on_page(receipt, "Kiosk 119.00")
    books.act(review.approve, books.send(misread), typed(issue_date="2026-03-04", total="119"))
    assert "duplicate" in codes(books.send(misread))
    assert "duplicate" not in codes(books.send(on_page(misread, "Kiosk 719.00")))


def test_e_invoices_behind_one_cover_sheet_are_not_copies(books):
    for number in ("17", "18"):
        stated = parse(ubl().replace("R-2026/17", f"R-2026/{number}").encode())
        assert codes(books.send(on_page(stated, "See the attached invoice."))) == []


@pytest.mark.parametrize("values", [{}, RECEIPT])
def test_of_copies_that_arrive_at_once_one_is_approved(books, values):
    for day in range(1, 6):
        copy = bill(**values, issue_date=f"202{day}-03-04")
        sent = together(*[partial(books.send, copy)] * 4)
        assert sorted(map(codes, sent)) == [[], ["duplicate"], ["duplicate"], ["duplicate"]]


def test_a_copy_in_the_same_file_is_held_once(books):
    stored = books.run(books.new_job(), bill(), bill(held=["duplicate"]), bill(pages=(3,)))
    assert list(map(codes, stored)) == [[], ["duplicate"], ["duplicate"]]


def test_a_rejected_copy_holds_nothing_until_it_is_reopened(books):
    rejected = books.act(review.reject, books.send(bill(held=["total_unsure"])))
    assert codes(books.send(bill())) == []
    assert "duplicate" in codes(books.act(review.reopen, rejected))


def test_a_copy_is_freed_when_its_original_is_rejected(books):
    original, copy = books.send(bill(held=["total_unsure"])), books.send(bill())
    books.act(review.reject, original)
    assert books.act(review.approve, copy).decision == "approved"


def test_only_one_of_two_held_copies_passes_without_confirmation(books):
    original, copy = (books.send(bill(held=["total_unsure"])) for _ in range(2))
    books.act(review.approve, copy, confirm=["duplicate"])
    with pytest.raises(UnconfirmedError, match="is approved"):
        books.act(review.approve, original)


def test_a_correction_can_make_a_bill_a_copy_and_another_can_undo_that(books):
    first = books.send(bill())
    second = books.send(bill(invoice_number="R-2026/71", held=["invoice_number_unsure"]))
    same = typed(invoice_number="R-2026/17")
    draft = books.do(review.check, second.document_id, 1, same)
    assert draft.verdict.duplicate_of == first.document_id
    with pytest.raises(UnconfirmedError):
        books.act(review.approve, second, same)
    corrected = books.act(review.correct, second, same)
    assert codes(corrected) == ["duplicate"]
    assert codes(books.act(review.approve, corrected, typed(invoice_number="R-2026/19"))) == []


def test_two_clerks_cannot_correct_two_bills_into_one_and_both_approve(books):
    held = [books.send(bill(invoice_number=n, held=["invoice_number_unsure"])) for n in "AB"]
    same = typed(invoice_number="C")
    outcomes = together(*(partial(books.act, review.approve, one, same) for one in held))
    assert sorted(type(one).__name__ for one in outcomes) == ["Document", "UnconfirmedError"]


def test_a_booked_bill_that_was_erased_is_still_known(books):
    books.erase(books.send(bill()), force=True)
    (reason,) = books.send(bill(seller_tax_id=None)).reasons
    assert (reason.code, "was approved, and has been erased" in reason.message) == (
        "duplicate",
        True,
    )
