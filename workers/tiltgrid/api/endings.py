"""Long polls. A request that waits holds no thread and no connection to Postgres."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from threading import Thread
from typing import Annotated, TypeVar
from uuid import UUID

from fastapi import Query
from sqlalchemy.orm import Session
from starlette.concurrency import run_in_threadpool

from tiltgrid.document.errors import UnavailableError
from tiltgrid.jobs.database import Database
from tiltgrid.jobs.states import ENDINGS

T = TypeVar("T")

Wait = Annotated[float, Query(ge=0, le=60, description="Seconds to wait for the end")]

_RECHECK_SECONDS = 5  # For where notices do not arrive, as behind a transaction pooler.
_PAUSE_SECONDS = 0.2


class Endings:
    """One thread listens to Postgres, and wakes the requests that wait for what has ended."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._waiting: dict[asyncio.Event, tuple[str, asyncio.AbstractEventLoop]] = {}
        self._listener: Thread | None = None
        self._closed = False

    async def wait(
        self, topic: UUID, seconds: float, read: Callable[[Session], T], ended: Callable[[T], bool]
    ) -> T:
        """What `read` gives once it has `ended`, or else when the time is over."""
        deadline, woken = time.monotonic() + seconds, asyncio.Event()
        if seconds and not self._listener:
            self._listener = Thread(target=self._listen, daemon=True)
            self._listener.start()
        # Before the first read, so that no ending falls between the two.
        self._waiting[woken] = (str(topic), asyncio.get_running_loop())
        try:
            while True:
                was_woken = woken.is_set()
                woken.clear()
                value = await run_in_threadpool(self._read, read)
                if ended(value) or self._closed or time.monotonic() >= deadline:
                    return value
                if was_woken:  # Each job of a batch wakes it.
                    await asyncio.sleep(_PAUSE_SECONDS)
                with suppress(TimeoutError):
                    left = deadline - time.monotonic()
                    await asyncio.wait_for(woken.wait(), min(left, _RECHECK_SECONDS))
        finally:
            del self._waiting[woken]

    def close(self) -> None:
        """Each waiting request answers with what it has."""
        self._closed = True
        self._wake(None)

    def _read(self, read: Callable[[Session], T]) -> T:
        with self._database.transaction() as session:
            return read(session)

    def _listen(self) -> None:
        while not self._closed:
            with suppress(UnavailableError):
                for topics in self._database.notifications(ENDINGS):
                    self._wake(topics)
            time.sleep(1)

    def _wake(self, topics: str | None) -> None:
        """None wakes all, for what they missed while nobody listened."""
        for woken, (topic, loop) in self._waiting.copy().items():
            if topics is None or topic in topics:
                with suppress(RuntimeError):  # Its loop has just been closed.
                    loop.call_soon_threadsafe(woken.set)
