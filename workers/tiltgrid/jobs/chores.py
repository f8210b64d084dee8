"""What runs beside the API. Each chore has its own thread, so a slow one holds up no other."""

import time
from collections.abc import Callable
from datetime import timedelta
from functools import partial
from threading import Thread

import structlog

from tiltgrid.document.errors import TiltgridError
from tiltgrid.jobs import erasure, originals, sweeper, watch
from tiltgrid.jobs.backends import Backends
from tiltgrid.logs import explained
from tiltgrid.settings import Settings

log = structlog.get_logger(__name__)


def start(backends: Backends, settings: Settings) -> None:
    _thread(sweeper.run, backends.database, backends.broker, settings.lease_seconds)
    _thread(_repeat, "originals", 10, partial(originals.remove_loose, backends))
    for place in settings.watch:
        _thread(_repeat, "watch", 5, partial(watch.scan, backends, settings, place))
    if settings.retention_days:
        age = timedelta(days=settings.retention_days)
        _thread(_repeat, "retention", 60, partial(erasure.expire, backends.database, age))


def _thread(target: Callable[..., None], *arguments: object) -> None:
    Thread(target=target, args=arguments, daemon=True).start()


def _repeat(name: str, seconds: float, chore: Callable[[], None]) -> None:
    while True:
        started = time.thread_time()
        try:
            chore()
        except TiltgridError as error:
            log.warning("chore put off", chore=name, cause=explained(error))
        except Exception as error:
            log.error("chore failed", chore=name, exc_info=error)
        # However long a listing grows, it takes at most a tenth of this process's time.
        time.sleep(max(seconds, 9 * (time.thread_time() - started)))
