"""Notices workers that take no jobs. Such a worker still answers a ping, so none is sent."""

import os
import time
from contextlib import suppress
from datetime import timedelta

import structlog
from sqlalchemy import exists, func, select
from sqlmodel import col

from tiltgrid.document.errors import UnavailableError
from tiltgrid.jobs.backends import Backends
from tiltgrid.jobs.broker import Broker
from tiltgrid.jobs.tables import Job

log = structlog.get_logger(__name__)


class Progress:
    """The workers together, seen from outside."""

    def __init__(self, backends: Backends, lease_seconds: float) -> None:
        self._backends = backends
        self._fresh = timedelta(seconds=lease_seconds * 2 / 3)
        self._next: object = None

    def stalled(self) -> bool:
        """True if the message that waited at the last call still waits, and nobody is working."""
        before, self._next = self._next, self._backends.broker.next_message()
        if before is None or before != self._next:
            return False
        renewed = col(Job.lease_until) > func.now() + self._fresh
        with self._backends.database.transaction() as session:
            return not session.scalar(select(exists().where(Job.has_status("running"), renewed)))


def exit_when_deaf(broker: Broker, seconds: float) -> None:
    """End this worker, for whatever runs it to start another, if it idles while messages wait."""
    from celery.worker import state

    taken, looks = 0, 0
    while looks < 10:
        time.sleep(seconds / 10)
        before, taken = taken, state.all_total_count[0]
        deaf = False
        with suppress(UnavailableError):
            deaf = taken == before and not state.active_requests and broker.waiting() > 0
        looks = looks + 1 if deaf else 0
    log.error("ending, as this worker takes no jobs although some wait")
    os._exit(1)
