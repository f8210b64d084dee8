"""Reading jobs and their results."""

from uuid import UUID

from sqlalchemy import func, select
from sqlalchemy.orm import Session
from sqlmodel import col

from tiltgrid.document import result
from tiltgrid.jobs.errors import NotFinishedError, UnknownJobError
from tiltgrid.jobs.tables import Job, Status
from tiltgrid.payables import revisions


def job(session: Session, job_id: UUID) -> Job:
    if found := session.get(Job, job_id):
        return found
    raise UnknownJobError(f"There is no job {job_id}")


def newest(session: Session, limit: int) -> list[Job]:
    order = (col(Job.created_at).desc(), col(Job.id).desc())
    return list(session.scalars(select(Job).order_by(*order).limit(limit)))


def outcome(session: Session, job_id: UUID) -> result.Result:
    found = job(session, job_id)
    if found.status == "succeeded":
        return result.succeeded(found.source, revisions.load(session, job_id))
    if found.status == "failed":
        return result.failed(found.source, str(found.error_code), str(found.error_message))
    raise NotFinishedError(f"The job is {found.status}")


def backlog(session: Session, status: Status) -> tuple[int, float]:
    """How many jobs have `status`, and the oldest one's age in seconds."""
    oldest = func.extract("epoch", func.now() - func.min(col(Job.created_at)))
    count, age = session.execute(select(func.count(), oldest).where(Job.has_status(status))).one()
    return count, float(age or 0)
