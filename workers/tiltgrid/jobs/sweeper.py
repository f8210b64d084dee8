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
from tiltgrid.jobs import leases, tallies
from tiltgrid.jobs.broker import Broker
from tiltgrid.jobs.database import Database
from tiltgrid.jobs.tables import Job
from tiltgrid.terms import LANES, Lane

log = structlog.get_logger(__name__)

_EVERY_SECONDS = 0.5
_LOCK = 0x7467_0002
# The bulk messages that Redis holds. The rest of a backlog waits in Postgres alone, which makes it
# cheap to accept, to count and to publish again.
WINDOW = 500
# A message may take this long to reach Redis after its row, or its claim to follow its delivery.
IN_TRANSIT = timedelta(seconds=5)


class WorkerLostError(TiltgridError):
    code = "worker_lost"


def run(database: Database, broker: Broker, lease_seconds: float) -> None:
    reachable_since = time.monotonic()
    while True:
        time.sleep(_EVERY_SECONDS)
        try:
            asked = time.monotonic()
            with database.transaction() as session:
                tallies.fold(session)
            # No lease can be renewed while Postgres is away, so workers first get time to do so.
            if time.monotonic() - asked > lease_seconds / 2:
                reachable_since = time.monotonic()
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
    """Publish the jobs whose turn has come, and those whose message is lost."""
    for lane in LANES:
        with database.transaction() as session:
            if not session.scalar(select(func.pg_try_advisory_xact_lock(_LOCK))):
                return
            published = _queued(lane).where(col(Job.published_at).is_not(None))
            out = session.execute(published.with_only_columns(func.count())).scalar_one()
            room = WINDOW - out if lane == "bulk" else WINDOW
            job_ids = _lost(session, lane, out - broker.waiting(lane)) + _due(session, lane, room)
            if job_ids:
                chosen = update(Job).where(col(Job.id).in_(job_ids))
                session.execute(chosen.values(published_at=func.now(), retry_at=None))
        for job_id in job_ids:
            broker.publish(job_id, lane)
            log.debug("job published", job_id=str(job_id))


def _due(session: Session, lane: Lane, room: int) -> list[UUID]:
    ready = func.coalesce(col(Job.retry_at) <= func.now(), True)
    due = _queued(lane).where(col(Job.published_at).is_(None), ready)
    return _first(session, due.order_by(col(Job.queued_at)), room)


def _lost(session: Session, lane: Lane, missing: int) -> list[UUID]:
    """Messages leave in order, so if Redis holds too few, those of the oldest jobs are missing.

    A backlog that Redis still holds is therefore never published twice.
    """
    settled = _queued(lane).where(col(Job.published_at) < func.now() - IN_TRANSIT)
    return _first(session, settled.order_by(col(Job.published_at), col(Job.queued_at)), missing)


def _first(session: Session, jobs: Select[UUID], count: int) -> list[UUID]:
    if count <= 0:
        return []
    free = jobs.with_for_update(skip_locked=True, key_share=True)
    return list(session.scalars(free.limit(min(count, WINDOW))))


def _queued(lane: Lane) -> Select[UUID]:
    return select(col(Job.id)).where(Job.has_status("queued")).filter_by(lane=lane)
