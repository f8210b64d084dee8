"""Leaves no original in the store without its job, whenever a process or a server fails."""

from datetime import timedelta
from uuid import UUID, uuid4

from sqlalchemy import delete, exists, func, insert, select
from sqlalchemy.orm import Session
from sqlmodel import col

from tiltgrid.document.errors import UnavailableError
from tiltgrid.jobs.backends import Backends
from tiltgrid.jobs.tables import Job, LooseOriginal

# Far longer than any write to the store may take.
WRITING = timedelta(minutes=15)
_AT_ONCE = 100


def loosen(session: Session, job_id: UUID, delay: timedelta = timedelta()) -> UUID:
    """Have the job's original removed after `delay`, unless the job then exists."""
    mark = uuid4()
    session.execute(insert(LooseOriginal).values(id=mark, job_id=job_id, due_at=func.now() + delay))
    return mark


def fasten(session: Session, mark: UUID) -> None:
    """For the transaction that makes the job."""
    taken = delete(LooseOriginal).filter_by(id=mark).returning(col(LooseOriginal.id))
    if session.scalar(taken) is None:
        raise UnavailableError("Storing the file took too long")


def remove_loose(backends: Backends) -> None:
    due = select(LooseOriginal, exists().where(col(Job.id) == col(LooseOriginal.job_id)))
    due = due.where(col(LooseOriginal.due_at) <= func.now()).order_by(col(LooseOriginal.due_at))
    while True:
        with backends.database.transaction() as session:
            rows = session.execute(due.limit(_AT_ONCE).with_for_update(skip_locked=True)).all()
            for loose, has_job in rows:
                if not has_job:
                    backends.store.remove(loose.job_id)
                session.delete(loose)
        if len(rows) < _AT_ONCE:
            return
