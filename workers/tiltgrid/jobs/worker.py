"""The Celery worker."""

import gc
import math
import os
import time
import warnings
from multiprocessing.sharedctypes import RawValue
from threading import Thread
from typing import Any
from uuid import UUID

import structlog
from celery import signals
from celery.exceptions import SecurityWarning

from tiltgrid.extraction.isolated import Extractor, Recipe
from tiltgrid.jobs import progress, tls
from tiltgrid.jobs.backends import Backends
from tiltgrid.jobs.broker import TASK, celery_app
from tiltgrid.jobs.runner import Runner
from tiltgrid.settings import Settings

log = structlog.get_logger(__name__)


def run(settings: Settings) -> None:
    backends = Backends.of(settings)  # Connects on first use, which is after the fork.
    app = celery_app(tls.redis_url(settings))
    stop_at = RawValue("d", math.inf)  # Shared with the forked processes.
    runner = Runner(
        database=backends.database,
        store=backends.store,
        extractor=Extractor(
            Recipe(
                limits=settings.limits,
                weights=settings.weights,
                tilt_weights=settings.tilt_weights,
                second_opinion=settings.second_opinion,
                triton_url=settings.triton_url,
                triton_seconds=settings.triton_seconds,
                memory_mb=settings.job_memory_mb,
            )
        ),
        limits=settings.limits,
        lease_seconds=settings.lease_seconds,
        must_stop=lambda: bool(time.monotonic() > stop_at.value),
    )

    @app.task(name=TASK)
    def extract(job_id: str) -> None:
        runner.run(UUID(job_id))

    @signals.worker_shutting_down.connect
    def drain(**_: Any) -> None:
        stop_at.value = min(stop_at.value, time.monotonic() + settings.drain_seconds)

    @signals.worker_ready.connect
    def watch_progress(**_: Any) -> None:
        arguments = (backends.broker, settings.hung_seconds)
        Thread(target=progress.exit_when_deaf, args=arguments, daemon=True).start()

    @signals.setup_logging.connect
    def keep_our_logging(**_: Any) -> None:
        """Celery leaves logging alone if this signal has a receiver."""

    if os.geteuid() == 0:  # Celery takes eight lines to say the same.
        warnings.simplefilter("ignore", SecurityWarning)
        log.info("running as root; an ordinary user is safer")
    gc.freeze()  # The collector would visit all that is imported, and copy it into each fork.
    app.Worker(
        concurrency=settings.workers,
        quiet=True,
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    ).start()
