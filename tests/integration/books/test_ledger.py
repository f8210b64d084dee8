from dataclasses import replace
from uuid import UUID

import pytest

from tests.books import HEADER, OTHER_IBAN, Books, bill, typed
from tests.sketches import codes, page_of
from tiltgrid.erp import acknowledgements, feed
from tiltgrid.erp.webhooks import endpoints
from tiltgrid.jobs.database import Database
from tiltgrid.payables import ledger, review, revisions, words
from tiltgrid.payables.errors import NotBookedError

UNSURE = ["total_unsure"]


def on(*pages, number, held=UNSURE):
    return bill(invoice_number=number, pages=pages, held=held)


def outline(documents):
    return [(d.fields["invoice_number"].value, d.revision, *codes(d)) for d in documents]


def test_a_new_reading_revises_a_held_bill_and_can_release_it(books):
    job_id = books.new_job()
    (first,) = books.run(job_id, on(1, number="A"))
    (second,) = books.run(job_id, on(1, number="4", held=[]))
    assert (second.document_id, outline([second])) == (first.document_id, [("4", 2)])
    assert books.told() == [("approved", 2)]


@pytest.mark.parametrize(
    "action",
    [review.approve, review.reject, lambda s, act: review.correct(s, act, typed(total="119"))],
)
def test_a_new_reading_leaves_a_persons_work_alone(books, action):
    job_id = books.new_job()
    worked = books.act(action, *books.run(job_id, on(1, number="A")))
    assert books.run(job_id, on(1, number="B", held=[])) == (worked,)


def test_a_new_reading_leaves_what_has_gone_to_the_erp_alone(books):
    job_id = books.new_job()
    sent = books.run(job_id, bill())
    assert books.run(job_id, bill(total="1.00")) == sent == books.run(job_id)
    assert books.told() == [("approved", 1)]


def test_a_reading_that_finds_more_bills_loses_and_doubles_none(books):
    job_id = books.new_job()
    books.run(job_id, on(1, 2, number="B", held=[]), on(3, number="C", held=[]))
    found = [on(page, number=number, held=[]) for page, number in enumerate("ABCD", 1)]
    expected = [("B", 1), ("C", 1), ("A", 1, "pages_already_used"), ("D", 1)]
    assert outline(books.run(job_id, *found)) == expected
    assert len(books.events()) == 3


def test_a_bill_that_is_not_found_again_stays_in_review(books):
    job_id = books.new_job()
    books.run(job_id, on(1, number="A"), on(2, number="B"))
    books.run(job_id, on(1, 2, number="A"))
    expected = [("A", 3, "total_unsure"), ("B", 2, "total_unsure", "not_found_again")]
    assert outline(books.run(job_id, on(1, 2, number="A"))) == expected


def test_the_words_are_kept(books):
    page = replace(page_of("Größe \0 \ud800\n\n12,50 €", 2), to_shown=(0, 1, 0, -1, 0, 1))
    stored = books.send(replace(bill(), read_pages=(page_of("One"), page)))
    (loaded,) = books.do(words.load, stored.document_id, [2])
    assert replace(loaded, lines=()) == replace(page, lines=())
    assert loaded.text == page.text
    for kept, read in zip(loaded.words, page.words, strict=True):
        assert kept.box == pytest.approx(read.box, abs=1e-4)


def test_a_bill_is_erased_only_once_the_erp_has_it(books):
    sent = books.send(bill())
    books.act(review.withdraw, sent)
    for event in books.events():
        with pytest.raises(NotBookedError):
            books.erase(sent)
        books.do(acknowledgements.acknowledge, UUID(event["event_id"]), "erp", "4711")
    books.erase(sent)
    assert books.events() == []


def test_retention_can_tell_that_a_clerk_has_yet_to_see_a_bill(books):
    job_id = books.new_job()
    (held,) = books.run(job_id, bill(held=UNSURE))
    assert books.do(ledger.is_in_review, job_id)
    books.act(review.reject, held)
    assert not books.do(ledger.is_in_review, job_id)


def test_erasing_leaves_only_digests(books):
    books.do(endpoints.register, "http://erp.invalid/hook")
    held = books.send(replace(bill(held=UNSURE), read_pages=(page_of("Müller"),)))
    books.act(review.approve, held, note=HEADER["seller_name"])
    books.do(feed.place)
    tables = ["documents", "fields", "line_items", "bills", "words", "events", "deliveries"]
    assert all(books.sql(f"SELECT 1 FROM {table}") for table in tables)
    books.erase(held, force=True)
    assert not any(books.sql(f"SELECT 1 FROM {table}") for table in tables)
    assert set(books.sql("SELECT * FROM fingerprints")[0]) == {"digest", "document_id", "approved"}


def test_a_database_from_before_the_books_opens_whole(apart, request):
    database = Database(apart["database_url"])
    request.addfinalizer(database.close)
    books, job_id = Books(database), UUID(int=1)
    database.migrate("0001")
    books.sql(f"""
        INSERT INTO api_keys (id, name, digest) VALUES ('{job_id}', 'admin', '');
        INSERT INTO jobs (id, status, source, size, api_key_id, request_digest, attempts)
        VALUES ('{job_id}', 'succeeded', 'old.pdf', 1, '{job_id}', '', 1);
        INSERT INTO documents (id, revision, job_id, position, type, pages, decision, reasons)
        VALUES ('{UUID(int=2)}', 1, '{job_id}', 0, 'invoice', '{{1}}', 'approved', '[]'),
               ('{UUID(int=3)}', 1, '{job_id}', 1, 'other', '{{2}}', 'review',
                '[{{"code": "no_text", "message": "None."}}]')
    """)
    for position, (name, value) in enumerate(HEADER.items()):
        books.sql(f"""
            INSERT INTO fields (document_id, revision, position, name, value, confidence, origin)
            VALUES ('{UUID(int=2)}', 1, {position}, '{name}', '{value}', 1, 'xml')
        """)
    database.migrate()
    approved, held = books.do(revisions.load, [job_id])[job_id]
    assert [row["source"] for row in books.sql("SELECT * FROM approved_bills")] == ["old.pdf"]
    assert codes(books.send(bill(iban=OTHER_IBAN))) == ["duplicate", "bank_account_changed"]
    books.act(review.reject, held)
    books.act(review.revise, approved, typed(due_date="2026-05-01"))
    assert books.told() == [("revised", 2)]
