"""One delivery of a job: claim it, extract it, record the outcome."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from threading import Event, Thread
from typing import TypeVar
from uuid import UUID, uuid4

import structlog
from sqlalchemy.orm import Session
from structlog.contextvars import bound_contextvars

from tiltgrid.document.errors import TiltgridError, UnavailableError
from tiltgrid.document.limits import Limits
from tiltgrid.document.request import BILLS
from tiltgrid.extraction.isolated import Extractor
from tiltgrid.jobs import deployments, leases, objects, schemas
from tiltgrid.jobs.database import Database
from tiltgrid.jobs.leases import Lease
from tiltgrid.jobs.objects import Reference
from tiltgrid.jobs.stopwatch import Stopwatch
from tiltgrid.jobs.store import Store
from tiltgrid.logs import explained

log = structlog.get_logger(__name__)

T = TypeVar("T")

_PAUSE_SECONDS = 1


@dataclass(frozen=True, kw_only=True)
class Runner:
    """`must_stop` turns true when the worker is shutting down and can wait no longer."""

    database: Database
    store: Store
    extractor: Extractor
    limits: Limits
    lease_seconds: float
    must_stop: Callable[[], bool]

    def run(self, job_id: UUID) -> None:
        token = uuid4()
        with bound_contextvars(job_id=str(job_id)):
            lease = self._commit(lambda s: leases.claim(s, job_id, token, self.lease_seconds))
            if lease is None:
                log.debug("job is not waiting")
                return
            batch = {"batch_id": str(lease.batch_id)} if lease.batch_id else {}
            log.info("job claimed", attempt=lease.attempt, **batch)
            watch = Stopwatch("fetch")
            with self._heartbeat(lease, watch) as lost:
                try:
                    self._extract(lease, watch, lambda: lost.is_set() or self.must_stop())
                except TiltgridError as error:
                    self._fail(lease, error)
                except Exception as error:
                    log.error("unexpected error", exc_info=error)
                    self._fail(lease, TiltgridError(f"Unexpected {type(error).__name__}"))

    def _extract(self, lease: Lease, watch: Stopwatch, abandon: Callable[[], bool]) -> None:
        if lease.origin:
            size = objects.keep(self.store, lease.job_id, Reference(**lease.origin), self.limits)
            self._commit(
                lambda s: leases.renew(s, lease, self.lease_seconds, origin=None, size=size)
            )
        data = self.store.get(lease.job_id)
        self.extractor.follow(lease.weights, self._archive)
        if lease.strikes:  # So that a Triton that is still away does not count against the file.
            self.extractor.check(abandon)
        asks = lease.asks
        request = self._commit(lambda s: schemas.request_of(s, *asks)) if asks else BILLS
        documents = self.extractor.extract(data, abandon, watch.enter, request)
        watch.enter("store")
        status = self._commit(lambda session: leases.succeed(session, lease, documents, watch))
        seconds = round(sum(watch.timings().values()), 3)
        log.info(_event(status), documents=len(documents), seconds=seconds)

    def _archive(self, version: str) -> bytes:
        return self._commit(lambda session: deployments.archive_of(session, version))

    def _fail(self, lease: Lease, error: TiltgridError) -> None:
        status = self._commit(lambda session: leases.fail(session, lease, error))
        if isinstance(error, UnavailableError) and status == "queued":
            log.warning(_event(status), code=error.code, cause=str(error))
            time.sleep(_PAUSE_SECONDS)  # The next job would meet the same outage.
        else:
            log.warning(_event(status), code=error.code)  # The message may quote the file.

    def _commit(self, change: Callable[[Session], T]) -> T:
        """Waits for Postgres as long as it takes, so that an outage costs no finished work."""
        while True:
            try:
                with self.database.transaction() as session:
                    return change(session)
            except UnavailableError as error:
                if self.must_stop():
                    raise
                log.warning("waiting for Postgres", cause=explained(error))
                time.sleep(_PAUSE_SECONDS)

    @contextmanager
    def _heartbeat(self, lease: Lease, watch: Stopwatch) -> Iterator[Event]:
        """Renews the lease and shows the stage meanwhile. The event is set if it is lost."""
        done, lost = Event(), Event()

        def beat() -> None:
            while not done.wait(min(self.lease_seconds / 5, 1)):
                with suppress(UnavailableError), self.database.transaction() as session:
                    if not leases.renew(session, lease, self.lease_seconds, stage=watch.stage):
                        lost.set()

        Thread(target=beat, daemon=True).start()
        try:
            yield lost
        finally:
            done.set()


def _event(status: str | None) -> str:
    return f"job {status}" if status else "lease lost"
