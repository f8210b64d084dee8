"""A job's change of status, with what always goes with it: history, counters and notice."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from uuid import UUID

from sqlalchemy import ColumnElement, func, select
from sqlalchemy.orm import Session
from sqlmodel import col

from tiltgrid.document.errors import TiltgridError
from tiltgrid.jobs import tallies
from tiltgrid.jobs.tables import Job
from tiltgrid.terms import Lane, Status

# Postgres announces on this channel the id of each job that ends, and of its batch.
ENDINGS = "job_ended"

_HISTORY_LENGTH = 50


def event(name: str, at: datetime, **details: str) -> dict[str, str]:
    return {"at": at.isoformat(), "event": name, **details}


@dataclass(frozen=True)
class Locked:
    """A job that nobody else can change until the transaction ends. `now` is Postgres's time."""

    session: Session
    job: Job
    now: datetime

    def note(self, name: str, **details: str) -> None:
        entry = event(name, self.now, **details)
        self.job.history = [*self.job.history, entry][-_HISTORY_LENGTH:]

    def requeue(self, delay: timedelta, error: TiltgridError | None, lane: Lane) -> None:
        """The sweeper publishes it after `delay`."""
        self.job.published_at, self.job.finished_at = None, None
        self.job.retry_at = self.now + delay
        self._move("queued", lane, error, {f"delays/{error.code}": 1} if error else {})

    def end(self, status: Status, error: TiltgridError | None, counts: Mapping[str, float]) -> None:
        """A result once given stands, whatever becomes of a later run."""
        self.job.finished_at = self.now
        self._move("succeeded" if self.job.has_result else status, self.job.lane, error, counts)
        self.announce()

    def announce(self) -> None:
        topics = " ".join(str(id_) for id_ in (self.job.id, self.job.batch_id) if id_)
        self.session.execute(select(func.pg_notify(ENDINGS, topics)))

    def _move(
        self, status: Status, lane: Lane, error: TiltgridError | None, counts: Mapping[str, float]
    ) -> None:
        job, before = self.job, tallies.place(self.job)
        job.status, job.lane = status, lane
        job.lease = job.lease_until = job.stage = None
        job.error_code, job.error_message = (error.code, str(error)) if error else (None, None)
        after = tallies.place(job)
        tallies.add(self.session, {**counts, **({before: -1, after: 1} if before != after else {})})


def lock(session: Session, job_id: UUID, *conditions: ColumnElement[bool]) -> Locked | None:
    row = session.execute(
        select(Job, func.clock_timestamp())
        .where(col(Job.id) == job_id, *conditions)
        .with_for_update(key_share=True)
        .execution_options(populate_existing=True)
    ).one_or_none()
    return None if row is None else Locked(session, *row)
