"""What a person can do to a job. `by` names them in its history."""

from datetime import timedelta
from uuid import UUID

import structlog
from sqlalchemy.orm import Session

from tiltgrid.document.errors import TiltgridError
from tiltgrid.jobs import states
from tiltgrid.jobs.errors import UnknownJobError, WrongStatusError
from tiltgrid.jobs.tables import Job
from tiltgrid.terms import UNFINISHED, Lane, Status

log = structlog.get_logger(__name__)


class CancelledError(TiltgridError):
    code = "cancelled"


def cancel(session: Session, job_id: UUID, by: str) -> Job:
    """A worker that has the job loses its lease, and so stops and writes nothing."""
    locked = _begin(session, job_id, "cancelled", by, *UNFINISHED)
    locked.end("cancelled", CancelledError("The job was cancelled"), {})
    return locked.job


def retry(session: Session, job_id: UUID, by: str) -> Job:
    locked = _begin(session, job_id, "retried", by, "failed", "cancelled")
    return _afresh(locked, locked.job.lane)


def reprocess(session: Session, job_id: UUID, by: str) -> Job:
    """Read the original again with today's model. The books add the result as new revisions."""
    return _afresh(_begin(session, job_id, "reprocessed", by, "succeeded"), "bulk")


def _begin(session: Session, job_id: UUID, event: str, by: str, *fit: Status) -> states.Locked:
    if not (locked := states.lock(session, job_id)):
        raise UnknownJobError(f"There is no job {job_id}")
    if locked.job.status not in fit:
        raise WrongStatusError(
            f"The job's status is {locked.job.status}; to be {event} it must be {' or '.join(fit)}"
        )
    locked.note(event, by=by)
    log.info(f"job {event}", job_id=str(job_id))
    return locked


def _afresh(locked: states.Locked, lane: Lane) -> Job:
    job = locked.job
    job.attempts = job.setbacks = job.strikes = 0
    job.quarantined, job.queued_at, job.started_at, job.timings = False, locked.now, None, {}
    locked.requeue(timedelta(), None, lane)
    return job
