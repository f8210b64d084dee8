"""Celery on Redis. A message holds a job's id and nothing else, so losing one loses nothing."""

from collections.abc import Iterator
from contextlib import contextmanager
from uuid import UUID

from celery import Celery
from kombu.exceptions import OperationalError
from redis import Redis, RedisError

from tiltgrid.document.errors import UnavailableError
from tiltgrid.terms import LANES, Lane

QUEUE = "tiltgrid"
TASK = "tiltgrid.extract"

# Celery keeps one list for each priority, and a worker takes from the lowest that is not empty.
_PRIORITIES: dict[Lane, int] = {"interactive": 0, "bulk": 9}
LISTS: dict[Lane, str] = {"interactive": QUEUE, "bulk": f"{QUEUE}:{_PRIORITIES['bulk']}"}

_DEADLINES = {"socket_timeout": 5, "socket_connect_timeout": 5}


def celery_app(url: str) -> Celery:
    app = Celery("tiltgrid", broker=url, set_as_current=False)
    app.conf.update(
        accept_content=["json"],
        task_default_queue=QUEUE,
        task_ignore_result=True,
        # Together these keep a busy process from holding a message that an idle one could take.
        task_acks_late=True,
        worker_prefetch_multiplier=1,
        worker_enable_prefetch_count_reduction=False,
        # Leases decide whether a job still runs, not the connection to the broker.
        worker_cancel_long_running_tasks_on_connection_loss=False,
        worker_enable_remote_control=False,
        broker_connection_max_retries=None,
        broker_connection_retry_on_startup=True,
        # The sweeper repeats a publication that failed.
        task_publish_retry=False,
        broker_transport_options=_DEADLINES
        | {"socket_keepalive": True, "sep": ":", "priority_steps": [*_PRIORITIES.values()]},
    )
    return app


@contextmanager
def _outages() -> Iterator[None]:
    try:
        yield
    except (OperationalError, RedisError) as error:
        raise UnavailableError("Redis is unavailable") from error


class Broker:
    def __init__(self, url: str) -> None:
        self._app = celery_app(url)
        self._app.conf.broker_transport_options["max_retries"] = 0
        self._redis = Redis.from_url(url, **_DEADLINES)

    @_outages()
    def publish(self, job_id: UUID, lane: Lane = "interactive") -> None:
        self._app.send_task(TASK, [str(job_id)], priority=_PRIORITIES[lane])

    @_outages()
    def waiting(self, *lanes: Lane) -> int:
        """How many messages no worker has taken yet, in `lanes` or in all."""
        return sum(self._redis.llen(LISTS[lane]) for lane in lanes or LANES)

    @_outages()
    def next_message(self) -> object:
        """What a worker would take now, or None."""
        return next(filter(None, (self._redis.lindex(name, -1) for name in LISTS.values())), None)

    @contextmanager
    def redis(self) -> Iterator[Redis]:
        with _outages():
            yield self._redis

    def close(self) -> None:
        self._redis.close()
        self._app.close()
