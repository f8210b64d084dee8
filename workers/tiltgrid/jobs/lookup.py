"""Reading jobs and their results."""

from dataclasses import dataclass
from datetime import datetime
from itertools import takewhile
from uuid import UUID

from sqlalchemy import select, tuple_
from sqlalchemy.orm import Session
from sqlmodel import col

from tiltgrid.document import result
from tiltgrid.document.extraction import Document
from tiltgrid.jobs import readings
from tiltgrid.jobs.errors import UnknownJobError
from tiltgrid.jobs.tables import Job
from tiltgrid.payables import revisions
from tiltgrid.payables.revision_tables import DocumentRow
from tiltgrid.terms import Lane, Status


@dataclass(frozen=True, kw_only=True)
class Filter:
    """`before` is the `created_at` and `id` of the last job of the page before."""

    status: Status | None = None
    lane: Lane | None = None
    batch_id: UUID | None = None
    reference: str | None = None
    error_code: str | None = None
    quarantined: bool | None = None
    since: datetime | None = None
    until: datetime | None = None
    before: tuple[datetime, UUID] | None = None


_ALL = Filter()


def job(session: Session, job_id: UUID, owner: UUID | None = None) -> Job:
    """With `owner`, another key's job is as unknown as one that never was."""
    found = session.get(Job, job_id)
    if found is None or owner not in (None, found.api_key_id):
        raise UnknownJobError(f"There is no job {job_id}")
    return found


def newest(session: Session, limit: int, only: Filter = _ALL) -> list[Job]:
    created, id_ = col(Job.created_at), col(Job.id)
    names = ("lane", "batch_id", "reference", "error_code", "quarantined")
    equal = {name: value for name in names if (value := getattr(only, name)) is not None}
    jobs = select(Job).filter_by(**equal)
    if status := only.status or ("failed" if only.error_code or only.quarantined else None):
        jobs = jobs.where(Job.has_status(status))
    if only.since:
        jobs = jobs.where(created >= only.since)
    if only.until:
        jobs = jobs.where(created < only.until)
    if only.before:
        jobs = jobs.where(tuple_(created, id_) < only.before)
    return list(session.scalars(jobs.order_by(created.desc(), id_.desc()).limit(limit)))


def bill_states(session: Session, job_id: UUID) -> list[str]:
    """How the job's bills stand in the books."""
    rows = select(col(DocumentRow.id), col(DocumentRow.decision)).filter_by(job_id=job_id)
    return list(dict(session.execute(rows.order_by("revision")).all()).values())


def outcomes(session: Session, job_ids: list[UUID]) -> list[result.Result]:
    """The results of the first jobs, up to one that has not ended."""
    known = {one.id: one for one in session.scalars(select(Job).where(col(Job.id).in_(job_ids)))}
    jobs = (known.get(job_id) or job(session, job_id) for job_id in job_ids)
    ended = list(takewhile(lambda one: one.ended, jobs))
    bills = revisions.load(session, [one.id for one in ended]) if ended else {}
    return [_outcome(session, one, bills[one.id]) for one in ended]


def _outcome(session: Session, ended: Job, bills: list[Document]) -> result.Result:
    if ended.status == "succeeded" and ended.schema_name:
        return result.succeeded(ended.source, ()) | {"documents": readings.load(session, ended.id)}
    if ended.status == "succeeded":
        return result.succeeded(ended.source, bills)
    return result.failed(ended.source, str(ended.error_code), str(ended.error_message))
