"""The queue as a whole. Nothing here takes longer when more jobs have finished."""

from datetime import datetime, timedelta

from sqlalchemy import func, select
from sqlalchemy.orm import Session
from sqlmodel import col

from tiltgrid.jobs import lookup, tallies
from tiltgrid.jobs.tables import Job
from tiltgrid.terms import STATUSES, Status


def counts(session: Session) -> dict[Status, int]:
    totals = tallies.read(session)
    unfinished = int(sum(tallies.under(totals, "unfinished/").values()))
    running = session.execute(select(func.count()).where(Job.has_status("running"))).scalar_one()
    ended = {status: int(totals[f"jobs/{status}"]) for status in STATUSES}
    return ended | {"queued": max(unfinished - running, 0), "running": running}


def oldest_seconds(session: Session, status: Status) -> float:
    """How long ago the oldest job that is `queued`, or `running`, was asked for."""
    age = func.extract("epoch", func.now() - func.min(col(Job.queued_at)))
    return float(session.scalar(select(age).where(Job.has_status(status))) or 0)


def throughput(session: Session, minutes: int = 15) -> dict[datetime, int]:
    """How many jobs ended in each of the last minutes, oldest first. The last is not over."""
    this = session.execute(select(func.date_trunc("minute", func.now()))).scalar_one()
    starts = [this - timedelta(minutes=ago) for ago in reversed(range(minutes))]
    minute = func.date_trunc("minute", col(Job.finished_at)).label("minute")
    recent = select(minute, func.count()).where(col(Job.finished_at) >= starts[0])
    ended = dict(session.execute(recent.group_by("minute")).all())
    return {start: ended.get(start, 0) for start in starts}


def failures(session: Session, limit: int = 20) -> list[Job]:
    return lookup.newest(session, limit, lookup.Filter(status="failed"))
