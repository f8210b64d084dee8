import time
from datetime import timedelta
from threading import Event

import pytest
from standardwebhooks import Webhook, WebhookVerificationError

from tests.books import bill, numbered, typed
from tests.receiver import Receiver, dispatching
from tests.served import eventually
from tiltgrid.erp import feed
from tiltgrid.erp.webhooks import deliveries, endpoints, sending
from tiltgrid.payables import review
from tiltgrid.payables.errors import NotBookedError


def send_due(books, receiver):
    books.do(feed.place)
    sending.drain(books.database, receiver.endpoint)
    return books.do(endpoints.standing, receiver.endpoint)


def test_the_library_verifies_the_feeds_event_and_no_other_body(books):
    books.send(numbered(0))
    with Receiver(books) as receiver:
        sent = books.send(bill(seller_name="Müller \0 \ud800"))
        assert send_due(books, receiver).waiting == 0
    assert receiver.accepted == books.events()[1:]
    ((_, headers, body),) = receiver.requests
    assert headers["webhook-id"] == receiver.accepted[0]["event_id"]
    with pytest.raises(WebhookVerificationError):
        Webhook(receiver.secret).verify(body.replace(b"119", b"911"), headers)
    books.erase(sent)


@pytest.mark.parametrize("status", [302, 307, 410, 500])
def test_any_other_answer_is_tried_again_later_and_no_redirect_is_followed(books, status):
    with Receiver(books, lambda *_: status) as receiver, Receiver(books) as other:
        sent = books.send(bill())
        send_due(books, other)
        standing = send_due(books, receiver)
    assert (standing.waiting, standing.error) == (1, f"It answered {status}")
    assert [path for path, _, _ in receiver.requests] == ["/hook"]
    assert books.sql("SELECT attempts FROM deliveries") == [{"attempts": 1}]
    with pytest.raises(NotBookedError):
        books.erase(sent)


def test_the_pause_doubles_up_to_an_hour():
    pauses = [deliveries.pause(attempt).total_seconds() for attempt in (1, 2, 3, 11, 10**6)]
    assert pauses == [5, 10, 20, 3600, 3600]


def test_an_answer_that_trickles_in_meets_the_deadline(books, monkeypatch):
    def trickle(_, handler):
        handler.wfile.write(b"HTTP/1.1 200 OK\r\nx: ")
        while True:
            handler.wfile.write(b"x")
            time.sleep(0.02)

    monkeypatch.setattr(sending, "DEADLINE_SECONDS", 0.3)
    with Receiver(books, trickle) as receiver:
        books.send(bill())
        assert send_due(books, receiver).error == "No answer within 0.3 s"


def test_a_documents_events_keep_their_order_and_hold_up_no_other(books, monkeypatch):
    monkeypatch.setattr(deliveries, "FIRST_PAUSE", timedelta(hours=1))
    with Receiver(books) as receiver:
        first = books.send(bill())
        books.act(review.withdraw, books.act(review.revise, first, typed(bic="X")))
        other = str(books.send(numbered(1)).document_id)
        receiver.answer = lambda e, _: (
            204 if e["revision"] > 1 or e["document_id"] == other else 503
        )
        assert send_due(books, receiver).waiting == 3
        receiver.answer = lambda *_: 204
        assert send_due(books, receiver).waiting == 3
        books.do(endpoints.replay, receiver.endpoint, None)
        send_due(books, receiver)
    events = books.events()
    assert receiver.accepted == [events[3], *events[:3]]


def test_a_replay_sends_what_follows_a_cursor_again(books):
    for number in range(3):
        books.send(numbered(number))
    _, cursor = feed.read(books.database, 0, 2)
    with Receiver(books) as receiver:
        for _ in range(2):
            books.do(endpoints.replay, receiver.endpoint, cursor)
            send_due(books, receiver)
    assert receiver.accepted == books.events()[2:] * 2


def test_the_claim_of_a_dead_sender_comes_due_again(books):
    with Receiver(books) as receiver:
        books.send(bill())
        books.do(feed.place)
        assert len(books.do(deliveries.claim, receiver.endpoint.id)) == 1
        assert send_due(books, receiver).waiting == 1
        books.sql("UPDATE deliveries SET due_at = due_at - interval '30 seconds'")
        assert send_due(books, receiver).waiting == 0


def test_replicas_send_each_event_once_while_another_endpoint_hangs(books, monkeypatch):
    monkeypatch.setattr(sending, "DEADLINE_SECONDS", 3600)
    over = Event()
    with (
        Receiver(books, lambda *_: over.wait() and 503) as hanging,
        Receiver(books) as receiver,
        dispatching(books.database, replicas=3),
    ):
        try:
            sent = [str(books.send(numbered(number)).document_id) for number in range(24)]
            eventually(lambda: hanging.requests and len(receiver.accepted) >= len(sent))
        finally:
            over.set()
    assert sorted(event["document_id"] for event in receiver.accepted) == sorted(sent)
