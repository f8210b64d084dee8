"""Processes that draw pages, so that a file can crash, hang or bloat nothing but one of them."""

import atexit
import pickle
import subprocess
import sys
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing import Pipe
from queue import Empty, LifoQueue

import psutil

from tiltgrid.document.errors import InputError
from tiltgrid.document.limits import Limits
from tiltgrid.settings import model_environment

JPEG = b"\xff\xd8"
_IDLE_BYTES = 400e6


class UndrawableError(InputError):
    code = "page_not_drawn"


@dataclass(frozen=True)
class Order:
    data: bytes
    attachment: str | None
    number: int
    limits: Limits
    memory_mb: int
    seconds: float = 30


class _Painter:
    def __init__(self) -> None:
        self.line, theirs = Pipe()
        with theirs:
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-m", "tiltgrid.web.painting"],
                stdin=theirs.fileno(),
                # What parsers print may quote the document.
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                env=model_environment(),
                start_new_session=True,
            )

    def is_fit(self) -> bool:
        alive = self.process.poll() is None
        return alive and psutil.Process(self.process.pid).memory_info().rss < _IDLE_BYTES

    def close(self) -> None:
        self.process.kill()
        self.process.wait()
        self.line.close()


_idle: LifoQueue[_Painter] = LifoQueue()


def paint(order: Order) -> bytes:
    """A JPEG. There are as many processes as threads that have called this at once."""
    painter = _idle_or_new()
    try:
        painter.line.send_bytes(pickle.dumps(order))
        answer = painter.line.recv_bytes()
    except (EOFError, OSError) as error:
        painter.close()
        raise UndrawableError("Drawing the page crashed, or took too long.") from error
    if painter.is_fit():
        _idle.put(painter)
    else:
        painter.close()
    if not answer.startswith(JPEG):
        raise UndrawableError(answer.decode(errors="replace"))
    return answer


def _idle_or_new() -> _Painter:
    with suppress(Empty):
        while not (painter := _idle.get_nowait()).is_fit():
            painter.close()
        return painter
    return _Painter()


@atexit.register
def close() -> None:
    with suppress(Empty):
        while True:
            _idle.get_nowait().close()
