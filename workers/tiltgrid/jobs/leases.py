"""A job's changes of state. Every write after the claim is fenced by the claim's lease."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import timedelta
from typing import Any
from uuid import UUID

from sqlalchemy import case, func, select, update
from sqlalchemy.orm import Session
from sqlmodel import col

from tiltgrid.document.errors import InputError, TiltgridError, UnavailableError
from tiltgrid.document.extraction import Document
from tiltgrid.jobs.tables import Job
from tiltgrid.payables import ledger

MAX_ATTEMPTS = 3
RETRY_DELAY = timedelta(seconds=2)


@dataclass(frozen=True)
class Lease:
    job_id: UUID
    token: UUID
    attempt: int


def claim(session: Session, job_id: UUID, token: UUID, seconds: float) -> Lease | None:
    """None if the job is not waiting. The attempt is counted now: a crash could not count it.

    A claim whose answer was lost can be repeated with the same `token`.
    """
    waiting = Job.has_status("queued")
    attempt = session.scalar(
        update(Job)
        .where(col(Job.id) == job_id, waiting | (col(Job.lease) == token))
        .values(
            status="running",
            lease=token,
            lease_until=func.now() + timedelta(seconds=seconds),
            attempts=col(Job.attempts) + case((waiting, 1), else_=0),
            started_at=func.now(),
        )
        .returning(col(Job.attempts))
    )
    return None if attempt is None else Lease(job_id, token, attempt)


def renew(session: Session, lease: Lease, seconds: float) -> bool:
    return _write(session, lease, lease_until=func.now() + timedelta(seconds=seconds))


def succeed(session: Session, lease: Lease, documents: Iterable[Document]) -> str | None:
    """Returns the job's new status, or None if the lease is lost and nothing was written."""
    status = _end(session, lease, "succeeded", None, finished_at=func.now())
    if status:
        ledger.record(session, lease.job_id, documents)
    return status


def fail(session: Session, lease: Lease, error: TiltgridError) -> str | None:
    """An outage gives the attempt back, a bad file is final, and anything else is tried again."""
    outage = isinstance(error, UnavailableError)
    if isinstance(error, InputError) or (lease.attempt >= MAX_ATTEMPTS and not outage):
        return _end(session, lease, "failed", error, finished_at=func.now())
    return _end(
        session,
        lease,
        "queued",
        error,
        attempts=lease.attempt - outage,
        published_at=None,
        retry_at=func.now() + RETRY_DELAY * lease.attempt,
    )


def expired(session: Session) -> list[Lease]:
    """The leases that have run out, locked against a late heartbeat."""
    rows = session.execute(
        select(col(Job.id), col(Job.lease), col(Job.attempts))
        .where(Job.has_status("running"), col(Job.lease_until) < func.now())
        .with_for_update(skip_locked=True)
    )
    return [Lease(job_id, token, attempt) for job_id, token, attempt in rows if token]


def _end(
    session: Session, lease: Lease, status: str, error: TiltgridError | None, **values: Any
) -> str | None:
    if error:
        values |= {"error_code": error.code, "error_message": str(error)}
    cleared = dict.fromkeys(("lease", "lease_until", "error_code", "error_message"))
    return status if _write(session, lease, status=status, **cleared | values) else None


def _write(session: Session, lease: Lease, /, **values: Any) -> bool:
    held = update(Job).filter_by(id=lease.job_id, lease=lease.token)
    return session.scalar(held.values(values).returning(col(Job.id))) is not None
