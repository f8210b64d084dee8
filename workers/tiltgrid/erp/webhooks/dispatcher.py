"""Keeps webhooks going out. Each endpoint has its own thread, so a dead one delays no other."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event, Thread
from uuid import UUID

import structlog

from tiltgrid.document.errors import UnavailableError
from tiltgrid.erp import feed
from tiltgrid.erp.webhooks import deliveries, sending
from tiltgrid.jobs.database import Database

log = structlog.get_logger(__name__)

_EVERY_SECONDS = 0.5


def run(database: Database, stop: Event | None = None) -> None:
    """Any number of dispatchers may run."""
    stop = stop or Event()
    senders: dict[UUID, Thread] = {}
    while not stop.wait(_EVERY_SECONDS):
        senders = {key: thread for key, thread in senders.items() if thread.is_alive()}
        with _survived():
            with database.transaction() as session:
                feed.place(session)
                due = deliveries.endpoints_due(session)
            for endpoint in due:
                if endpoint.id not in senders:
                    send = _survived()(sending.drain)
                    senders[endpoint.id] = Thread(
                        target=send, args=(database, endpoint), daemon=True
                    )
                    senders[endpoint.id].start()
    for thread in senders.values():
        thread.join()


@contextmanager
def _survived() -> Iterator[None]:
    try:
        yield
    except UnavailableError:
        pass  # What was claimed comes due again.
    except Exception as error:
        log.error("webhook dispatch failed", exc_info=error)
