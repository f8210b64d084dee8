from dataclasses import replace
from functools import partial

import pytest

from tests.books import bill, numbered, together, typed
from tests.sketches import codes, page_of, values
from tiltgrid.payables import errors, listing, review, revisions
from tiltgrid.payables.edits import Edits

UNSURE = ["total_unsure"]


def test_every_change_is_a_revision_that_says_who_made_it(books):
    held = books.send(bill(total="191.00", held=["type_unsure", "total_does_not_add_up"]))
    books.act(review.approve, books.act(review.correct, held, typed(total="119")), actor="bob")
    history = books.do(revisions.history, held.document_id)
    assert [(r.change.kind, r.change.actor, r.state) for r in history] == [
        ("extracted", None, "review"),
        ("corrected", "ann", "review"),
        ("approved", "bob", "approved"),
    ]
    assert history[0].created_at < history[1].created_at < history[2].created_at
    assert [r.document.fields["total"].origin for r in history] == ["bertgrid", "human", "human"]
    assert "type_unsure" in [reason.code for reason in history[2].change.overridden]
    assert books.do(revisions.read_and_reviewed, held.document_id) == (history[0], history[2])
    assert books.told() == [("approved", 3)]


def test_only_a_persons_standing_approval_counts_as_reviewed(books):
    unseen, held = books.send(numbered(1)), books.send(bill(held=UNSURE))
    withdrawn = books.act(review.withdraw, books.act(review.approve, held))
    for one in (unseen, withdrawn):
        assert books.do(revisions.read_and_reviewed, one.document_id) is None


@pytest.mark.parametrize(
    ("edits", "left"),
    [
        (Edits(), "iban_unsure type_unsure xml_total_differs may_be_two_bills"),
        (typed(iban=None), "type_unsure xml_total_differs may_be_two_bills"),
        (typed(iban="nonsense"), "iban_unsure type_unsure xml_total_differs may_be_two_bills"),
        (Edits(type="invoice"), "iban_unsure xml_total_differs may_be_two_bills"),
        (typed(total="119"), "iban_unsure type_unsure may_be_two_bills"),
        (typed(total="120"), "iban_unsure type_unsure may_be_two_bills total_does_not_add_up"),
    ],
)
def test_a_doubt_goes_when_a_person_sets_its_field(books, edits, left):
    doubts = ["iban_unsure", "type_unsure", "xml_total_differs", "may_be_two_bills"]
    held = books.send(bill(held=doubts))
    draft = books.do(review.check, held.document_id, 1, edits)
    assert codes(draft.verdict.document) == left.split()
    assert (books.standing(held).revision, books.events()) == (1, [])


def test_a_correction_mends_the_sums_but_releases_nothing(books):
    held = books.act(review.correct, books.send(bill(held=UNSURE)), typed(total="191"))
    assert codes(held) == ["total_does_not_add_up"]
    mended = books.act(review.correct, held, typed(total="119"))
    assert (codes(mended), books.events()) == (["awaiting_approval"], [])


def test_what_is_typed_is_read_as_the_page_writes_it(books):
    page = page_of("Datum 24.03.2026\nNetto 1.000,00 EUR\nSumme 1.190,00 EUR")
    held = books.send(replace(bill(held=UNSURE), read_pages=(page,)))
    corrected = books.act(review.correct, held, typed(total="1.190", issue_date="03/04/26"))
    assert values(corrected.fields).items() >= {("total", "1190.00"), ("issue_date", "2026-04-03")}


def test_of_two_clerks_one_wins_and_the_other_is_told(books):
    held = books.send(bill(held=UNSURE))
    outcomes = together(
        *(partial(books.act, review.approve, held, typed(invoice_number=n)) for n in "AB")
    )
    assert sorted(type(one).__name__ for one in outcomes) == ["Document", "StaleRevisionError"]
    assert books.told() == [("approved", 2)]


@pytest.mark.parametrize(
    ("edits", "error", "message"),
    [
        (typed(currency=None), errors.IncompleteError, "No currency"),
        (typed(total="-119"), errors.IncompleteError, "never negative"),
        (Edits(type="other"), errors.IncompleteError, "does not look like"),
        (typed(total="much"), errors.BadValueError, "fields.total: This is not a number"),
    ],
)
def test_what_cannot_be_approved(books, edits, error, message):
    held = books.send(bill(held=UNSURE))
    with pytest.raises(error, match=message):
        books.act(review.approve, held, edits, confirm=["currency_missing", "not_a_bill"])
    assert (books.standing(held).revision, books.events()) == (1, [])


def test_a_clerk_can_make_a_bill_of_what_was_not_recognised(books):
    held = books.send(bill("other", held=["not_a_bill"]))
    assert books.act(review.approve, held, Edits(type="invoice")).decision == "approved"


def test_the_erp_hears_of_each_change_to_a_bill_that_has_gone_out(books):
    sent = books.send(bill())
    for action in (review.approve, review.reject, review.recheck, review.reopen):
        with pytest.raises(errors.WrongStateError):
            books.act(action, sent)
    withdrawn = books.act(
        review.withdraw, books.act(review.revise, sent, typed(due_date="2026-05-01"))
    )
    reopened = books.act(review.reopen, books.act(review.reject, withdrawn))
    books.act(review.approve, reopened)
    assert books.told() == [("approved", 1), ("revised", 2), ("withdrawn", 3), ("approved", 6)]
    assert ["due_date" in e["document"]["fields"] for e in books.events()] == [False, *[True] * 3]


def test_the_next_bill_follows_one_that_has_left_the_queue_and_wraps_round(books):
    first, second, third = (books.send(bill(invoice_number=n, held=UNSURE)) for n in "ABC")

    def after(document):
        return books.do(listing.next_in_review, document.document_id)

    books.act(review.approve, second)
    assert (after(first), after(second)) == (third.document_id, third.document_id)
    assert after(third) == first.document_id
    books.act(review.reject, first)
    assert (after(third), books.do(listing.count, "review")) == (None, 1)
