"""A worker's hold on a job. Every write after the claim is fenced by the claim's lease."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import timedelta
from typing import Any
from uuid import UUID

from sqlalchemy import exists, func, select, update
from sqlalchemy.orm import Session
from sqlmodel import col

from tiltgrid.document.errors import InputError, TiltgridError, UnavailableError
from tiltgrid.document.extraction import Document
from tiltgrid.extraction.stages import ScorerLostError
from tiltgrid.jobs import deployments, lookup, readings, states, tallies
from tiltgrid.jobs.stopwatch import Stopwatch
from tiltgrid.jobs.tables import Job
from tiltgrid.payables import ledger

MAX_ATTEMPTS = 3
_BACKOFF_SECONDS = (1, 2, 4, 8)
# A job's first strike proves nothing, as Triton may have been away already. Before its later runs
# Triton is tested, so each further strike is a Triton that went away with this job's pages.
_SUSPECT_STRIKES = 2
_SUSPECTS_LOCK = 0x7467_0003


class StopsTritonError(TiltgridError):
    code = "stops_triton"


@dataclass(frozen=True)
class Lease:
    job_id: UUID
    token: UUID
    attempt: int
    strikes: int = 0
    origin: dict[str, Any] | None = None
    batch_id: UUID | None = None
    asks: tuple[str, str | None, list[str]] | None = None  # engine, schema and questions
    weights: str | None = None  # the name of those that are deployed


def claim(session: Session, job_id: UUID, token: UUID, seconds: float) -> Lease | None:
    """None if the job is not waiting. The attempt is counted now: a crash could not count it.

    A claim whose answer was lost can be repeated with the same `token`.
    """
    locked = states.lock(session, job_id, Job.has_status("queued") | (col(Job.lease) == token))
    if locked is None:
        return None
    job = locked.job
    if job.status == "queued":
        if job.strikes >= _SUSPECT_STRIKES and _suspect_runs(session):
            job.published_at = None  # The sweeper offers it again.
            return None
        job.status, job.lease, job.stage = "running", token, "fetch"
        job.attempts += 1
        job.started_at = locked.now
        job.timings = {"wait": round((locked.now - job.queued_at).total_seconds(), 3)}
        locked.note("claimed")
    job.lease_until = locked.now + timedelta(seconds=seconds)
    is_plain = job.engine == "bertgrid" and not job.questions
    asks = None if is_plain else (job.engine, job.schema_name, job.questions)
    weights = deployments.live(session)
    return Lease(job_id, token, job.attempts, job.strikes, job.origin, job.batch_id, asks, weights)


def renew(session: Session, lease: Lease, seconds: float, **values: Any) -> bool:
    """Also writes `values` to the job. False if the lease is lost."""
    held = update(Job).filter_by(id=lease.job_id, lease=lease.token).returning(col(Job.id))
    until = func.now() + timedelta(seconds=seconds)
    return session.scalar(held.values(lease_until=until, **values)) is not None


def succeed(
    session: Session, lease: Lease, documents: Iterable[Document], watch: Stopwatch | None = None
) -> str | None:
    """Returns the job's new status, or None if the lease is lost and nothing was written."""
    if not (locked := _held(session, lease)):
        return None
    job = locked.job
    (readings if job.schema_name else ledger).record(session, job.id, documents)
    bills = [] if job.has_result else lookup.bill_states(session, job.id)
    decisions = Counter(f"documents/{state}" for state in bills)
    job.has_result = True
    job.timings = job.timings | (watch.timings() if watch else {})
    locked.note("succeeded")
    locked.end("succeeded", None, {**decisions, **tallies.of_timings(job.timings)})
    return job.status


def fail(session: Session, lease: Lease, error: TiltgridError) -> str | None:
    """An outage gives the attempt back, a bad file is final, and anything else is tried again."""
    if not (locked := _held(session, lease)):
        return None
    job = locked.job
    job.strikes += isinstance(error, ScorerLostError)
    if job.strikes > MAX_ATTEMPTS:
        error = StopsTritonError(f"Triton died or hung {MAX_ATTEMPTS} times with this file's pages")
    elif isinstance(error, UnavailableError):
        job.attempts -= 1
    exhausted = job.attempts >= MAX_ATTEMPTS or job.strikes > MAX_ATTEMPTS
    if exhausted or isinstance(error, InputError):
        job.quarantined = not (isinstance(error, InputError) or job.has_result)
        locked.note("quarantined" if job.quarantined else "failed", code=error.code)
        locked.end("failed", error, {f"failures/{error.code}": 1})
    else:
        seconds = _BACKOFF_SECONDS[min(job.setbacks, len(_BACKOFF_SECONDS) - 1)]
        job.setbacks += 1
        locked.note("delayed", code=error.code)
        locked.requeue(timedelta(seconds=seconds), error, job.lane)
    return job.status


def expired(session: Session) -> list[Lease]:
    """The leases that have run out, locked against a late heartbeat."""
    rows = session.execute(
        select(col(Job.id), col(Job.lease), col(Job.attempts))
        .where(Job.has_status("running"), col(Job.lease_until) < func.now())
        .with_for_update(skip_locked=True, key_share=True)
    )
    return [Lease(job_id, token, attempt) for job_id, token, attempt in rows if token]


def _held(session: Session, lease: Lease) -> states.Locked | None:
    return states.lock(session, lease.job_id, col(Job.lease) == lease.token)


def _suspect_runs(session: Session) -> bool:
    """Suspects take turns, or a file that kills Triton would take its neighbour along each time."""
    session.execute(select(func.pg_advisory_xact_lock(_SUSPECTS_LOCK)))
    running = exists().where(Job.has_status("running"), col(Job.strikes) >= _SUSPECT_STRIKES)
    return bool(session.scalar(select(running)))
