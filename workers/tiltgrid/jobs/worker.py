"""The Celery worker."""

import math
import time
from multiprocessing.sharedctypes import RawValue
from typing import Any
from uuid import UUID

from celery import signals

from tiltgrid.extraction.isolated import Extractor, Recipe
from tiltgrid.jobs.backends import Backends
from tiltgrid.jobs.broker import TASK, celery_app
from tiltgrid.jobs.runner import Runner
from tiltgrid.settings import Settings


def run(settings: Settings) -> None:
    backends = Backends.of(settings)  # Connects on first use, which is after the fork.
    app = celery_app(settings.required("redis_url"))
    stop_at = RawValue("d", math.inf)  # Shared with the forked processes.
    runner = Runner(
        database=backends.database,
        store=backends.store,
        extractor=Extractor(
            Recipe(
                limits=settings.limits,
                weights=settings.weights,
                triton_url=settings.triton_url,
                triton_seconds=settings.triton_seconds,
            )
        ),
        lease_seconds=settings.lease_seconds,
        must_stop=lambda: bool(time.monotonic() > stop_at.value),
    )

    @app.task(name=TASK)
    def extract(job_id: str) -> None:
        runner.run(UUID(job_id))

    @signals.worker_shutting_down.connect
    def drain(**_: Any) -> None:
        stop_at.value = min(stop_at.value, time.monotonic() + settings.drain_seconds)

    @signals.setup_logging.connect
    def keep_our_logging(**_: Any) -> None:
        """Celery leaves logging alone if this signal has a receiver."""

    app.Worker(
        concurrency=settings.workers,
        quiet=True,
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    ).start()
