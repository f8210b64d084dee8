"""Mends what dead workers and a forgetful broker leave. Any number of sweepers may run."""

import time
from contextlib import suppress
from datetime import timedelta
from uuid import UUID

import structlog
from sqlalchemy import Select, func, select, update
from sqlalchemy.orm import Session
from sqlmodel import col

from tiltgrid.document.errors import TiltgridError, UnavailableError
from tiltgrid.jobs import leases
from tiltgrid.jobs.broker import Broker
from tiltgrid.jobs.database import Database
from tiltgrid.jobs.tables import Job

log = structlog.get_logger(__name__)

_EVERY_SECONDS = 1
_BATCH = 1000
_LOCK = 0x7467_0002
# A message may take this long to reach Redis after its row, or its claim to follow its delivery.
IN_TRANSIT = timedelta(seconds=5)


class WorkerLostError(TiltgridError):
    code = "worker_lost"


def run(database: Database, broker: Broker, lease_seconds: float) -> None:
    reachable_since = time.monotonic()
    while True:
        time.sleep(_EVERY_SECONDS)
        try:
            database.check()
            # No lease can be renewed while Postgres is away, so workers first get time to do so.
            if time.monotonic() - reachable_since > lease_seconds:
                requeue_expired(database)
            with suppress(UnavailableError):  # Redis's absence must not hold up the leases.
                republish(database, broker)
        except UnavailableError:
            reachable_since = time.monotonic()
        except Exception as error:
            log.error("sweep failed", exc_info=error)


def requeue_expired(database: Database) -> None:
    error = WorkerLostError("The worker died or froze while it had this file")
    with database.transaction() as session:
        for lease in leases.expired(session):
            status = leases.fail(session, lease, error)
            log.warning("lease expired", job_id=str(lease.job_id), status=status)


def republish(database: Database, broker: Broker) -> None:
    """Publish the jobs that are due for another run, and those whose message is lost."""
    with database.transaction() as session:
        if not session.scalar(select(func.pg_try_advisory_xact_lock(_LOCK))):
            return
        job_ids = [*_lost(session, broker), *_due(session)]
        if job_ids:
            session.execute(
                update(Job)
                .where(col(Job.id).in_(job_ids))
                .values(published_at=func.now(), retry_at=None)
            )
    for job_id in job_ids:
        broker.publish(job_id)
        log.info("job republished", job_id=str(job_id))


def _due(session: Session) -> list[UUID]:
    due = _queued().where(col(Job.published_at).is_(None), col(Job.retry_at) <= func.now())
    return list(session.scalars(due.limit(_BATCH)))


def _lost(session: Session, broker: Broker) -> list[UUID]:
    """Messages leave in order, so if Redis holds too few, those of the oldest jobs are missing.

    A backlog that Redis still holds is therefore never published twice.
    """
    published = _queued().where(col(Job.published_at).is_not(None))
    settled = published.where(col(Job.published_at) < func.now() - IN_TRANSIT)
    expected = published.with_only_columns(func.count())
    missing = session.execute(expected).scalar_one() - broker.waiting()
    oldest = settled.order_by(col(Job.published_at)).limit(min(max(missing, 0), _BATCH))
    return list(session.scalars(oldest))


def _queued() -> Select[UUID]:
    return select(col(Job.id)).where(Job.has_status("queued"))
