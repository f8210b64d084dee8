from functools import partial
from uuid import UUID

import pytest

from tests.books import bill, numbered, typed, written_and_read
from tests.sketches import codes
from tiltgrid.erp import feed
from tiltgrid.erp.acknowledgements import AnsweredError, acknowledge
from tiltgrid.erp.payable import Payable
from tiltgrid.payables import ledger, review


def answer(books, index=-1, **answer):
    event = books.events()[index]
    books.do(acknowledge, UUID(event["event_id"]), "erp", **answer)
    return books.newest(Payable.from_published(event["document"]).document).document


def test_an_event_that_commits_late_is_neither_skipped_nor_waited_for(books):
    with books.database.transaction() as slow:
        early = numbered(1)
        ledger.record(slow, books.new_job(), [early])
        late = books.send(numbered(2))
        seen, cursor = feed.read(books.database, 0, 10)
        assert [event["document_id"] for event in seen] == [str(late.document_id)]
    seen, _ = feed.read(books.database, cursor, 10)
    assert [event["document_id"] for event in seen] == [str(early.document_id)]


def test_readers_beside_eight_writers_see_each_event_once_and_in_one_order(books):
    """ops/benchmark_books.py does this with 5,000."""
    sent, one, other = written_and_read(books, 96, readers=2, limit=7)
    assert len(sent) == 96
    assert sorted(one) == sorted(sent)
    assert one == other


def test_erasing_the_newest_event_does_not_free_its_place(books):
    sent = books.send(numbered(1))
    _, cursor = feed.read(books.database, 0, 10)
    books.erase(sent, force=True)
    books.send(numbered(2))
    assert len(feed.read(books.database, cursor, 10)[0]) == 1


def test_an_answer_may_be_repeated_but_not_changed(books):
    sent = books.send(bill())
    assert answer(books, erp_id="4711") == answer(books, erp_id="4711") == sent
    for other in ({"erp_id": "4712"}, {"refusal": "No."}):
        with pytest.raises(AnsweredError):
            answer(books, **other)
    assert books.standing(sent).erp_id == "4711"
    assert feed.read(books.database, 0, 10, pending=True)[0] == []


def test_a_refused_bill_returns_to_review_once_and_then_goes_out_as_new(books):
    books.send(bill())
    refused = answer(books, refusal="The period is closed.")
    assert refused == answer(books, refusal="The period is closed.")
    assert (codes(refused), refused.revision) == (["erp_refused"], 2)
    assert "The period is closed." in refused.reasons[0].message
    assert codes(books.send(bill())) == ["duplicate"]
    books.act(review.approve, refused, typed(issue_date="2026-04-01"))
    assert books.told() == [("approved", 1), ("approved", 3)]


@pytest.mark.parametrize(
    ("then", "told"), [(review.approve, "revised"), (review.reject, "withdrawn")]
)
@pytest.mark.parametrize("change", [partial(review.revise, edits=typed(bic="X")), review.withdraw])
def test_after_a_refused_change_the_erp_still_has_the_bill(books, change, then, told):
    books.send(bill())
    books.act(change, answer(books, erp_id="4711"))
    refused = answer(books, refusal="It is posted.")
    books.act(then, books.act(review.correct, refused, typed(bic="Y")))
    assert books.told()[2:] == [(told, 5)]


def test_refusing_an_overtaken_event_leaves_the_bill_as_it_is(books):
    revised = books.act(review.revise, books.send(bill()), typed(bic="X"))
    assert answer(books, 0, refusal="No BIC.") == revised
