"""Deleting a job with its original and its values, on request or by age."""

from contextlib import suppress
from datetime import timedelta
from uuid import UUID

import structlog
from sqlalchemy import delete, exists, func, select, tuple_
from sqlmodel import col

from tiltgrid.document.errors import ConflictError, UnavailableError
from tiltgrid.jobs import originals, states, tallies
from tiltgrid.jobs.backends import Backends
from tiltgrid.jobs.database import Database
from tiltgrid.jobs.errors import UnknownJobError
from tiltgrid.jobs.tables import Batch, Job
from tiltgrid.payables import ledger

log = structlog.get_logger(__name__)


def erase(backends: Backends, job_id: UUID, *, force: bool = False) -> None:
    """Without `force`, the books refuse while the ERP has yet to take a bill of the job's."""
    with backends.database.transaction() as session:
        if not (locked := states.lock(session, job_id)):
            raise UnknownJobError(f"There is no job {job_id}")
        _erase(locked, force=force)
    with suppress(UnavailableError):  # It is loose now, and so is removed later.
        backends.store.remove(job_id)


def expire(database: Database, age: timedelta) -> None:
    """Erase the jobs that ended more than `age` ago, unless a clerk or the ERP has yet to act."""
    old = col(Job.finished_at) < func.now() - age
    place = (col(Job.finished_at), col(Job.id))
    first = page = select(*place).where(old).order_by(*place).limit(1000)
    while True:
        with database.transaction() as session:
            rows = session.execute(page).all()
        if not rows:
            return
        for _, job_id in rows:
            with suppress(ConflictError), database.transaction() as session:
                locked = states.lock(session, job_id, old)  # It may have been retried meanwhile.
                if locked and not ledger.is_in_review(session, job_id):
                    _erase(locked, force=False)
        page = first.where(tuple_(*place) > tuple(rows[-1]))


def _erase(locked: states.Locked, *, force: bool) -> None:
    session, job = locked.session, locked.job
    ledger.erase(session, job.id, force=force)
    tallies.add(session, {tallies.place(job): -1})
    locked.announce()
    session.execute(delete(Job).filter_by(id=job.id))
    if job.batch_id:
        emptied = ~exists().where(col(Job.batch_id) == job.batch_id)
        session.execute(delete(Batch).filter_by(id=job.batch_id).where(emptied))
    originals.loosen(session, job.id)
    if job.origin:  # A worker may be copying it just now.
        originals.loosen(session, job.id, originals.WRITING)
    log.info("job erased", job_id=str(job.id))
