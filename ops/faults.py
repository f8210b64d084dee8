"""What the drill does to a stack. Each fault finds its victims by that stack's own process ids,
and fails unless it can see that it happened."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass

import psutil
from redis import Redis

from tests.served import Served, eventually
from tiltgrid.jobs.broker import LISTS
from tiltgrid.stack.reaper import is_alive


@dataclass(frozen=True)
class Fault:
    """Entering `strike` causes it. It is left once the work has resumed."""

    name: str
    strike: Callable[[Served], AbstractContextManager[None]]
    sets_jobs_back: bool = False  # If it meets jobs that are waiting for Triton.
    needs_held_jobs: bool = False


def _killing(victims: Callable[[Served], list[psutil.Process]]):
    @contextmanager
    def strike(stack: Served) -> Iterator[None]:
        found = victims(stack)
        assert found
        for process in found:
            process.kill()
        eventually(lambda: not any(map(is_alive, found)))
        yield

    return strike


def _program(name: str):
    return _killing(lambda stack: [stack.process(name)])


@contextmanager
def _emptied_redis(stack: Served) -> Iterator[None]:
    with Redis.from_url(stack.servers()["redis_url"]) as redis:
        eventually(lambda: redis.exists(*LISTS.values()))
        had_messages, _ = redis.pipeline().exists(*LISTS.values()).flushdb().execute()
    assert had_messages
    yield


@contextmanager
def _frozen_worker(stack: Served) -> Iterator[None]:
    """It wakes when another has done its jobs, and tries to record them too."""
    worker, before = stack.process("worker"), stack.output.count("lease lost")
    with stack.frozen(worker, *worker.children()):
        yield
    eventually(lambda: stack.output.count("lease lost") > before)


@contextmanager
def _hung_triton(stack: Served) -> Iterator[None]:
    triton = stack.process("triton")
    with stack.frozen(*triton.children()):
        yield
        assert not is_alive(triton), "It was not restarted"


FAULTS = (
    Fault("SIGKILL worker children", _killing(lambda s: s.process("worker").children()), True),
    Fault("SIGKILL worker", _program("worker"), True),
    Fault("SIGKILL API", _program("api")),
    Fault("SIGKILL Triton", _program("triton"), True),
    Fault("SIGKILL Triton's stub", _killing(lambda s: [s.stub("bert_encoder")]), True),
    Fault("SIGKILL MinIO", _program("minio")),
    Fault("SIGKILL Postgres", _program("postgres")),
    Fault("empty Redis", _emptied_redis, needs_held_jobs=True),
    Fault("freeze worker", _frozen_worker, True, needs_held_jobs=True),
)
HUNG_TRITON = Fault("freeze Triton's stubs", _hung_triton, True, needs_held_jobs=True)
