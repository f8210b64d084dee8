"""Tells a program that hangs from one that is only busy, or still starting."""

import time
from collections.abc import Callable
from contextlib import suppress
from threading import Event, Thread

import psutil

from tiltgrid.document.errors import UnavailableError

# Raises UnavailableError if the program does not do its work. It must have a deadline.
Probe = Callable[[], object]

_BUSY_SHARE = 0.05  # Of one core.
_BUSY_PATIENCE = 40  # Times the patience with an idle program.


class Vigil:
    """`hung` turns true when the probe has failed for `seconds` and the program did nothing."""

    def __init__(self, pid: int, probe: Probe, seconds: float) -> None:
        self.hung = False
        self._process, self._probe, self._seconds = psutil.Process(pid), probe, seconds
        self._closed = Event()
        Thread(target=self._watch, daemon=True).start()

    def close(self) -> None:
        self._closed.set()

    def _watch(self) -> None:
        has_answered = False
        failing_since: float | None = None
        while not (self.hung or self._closed.wait(self._seconds / 5)):
            if self._answers():
                has_answered, failing_since = True, None
                continue
            now, used = time.monotonic(), self._cpu_seconds()
            if failing_since is None:
                failing_since, idle_since, used_before = now, now, used
            if not has_answered or used - used_before > _BUSY_SHARE * self._seconds:
                idle_since, used_before = now, used
            self.hung = (
                now - idle_since >= self._seconds
                or now - failing_since >= self._seconds * _BUSY_PATIENCE
            )

    def _answers(self) -> bool:
        try:
            self._probe()
        except UnavailableError:
            return False
        return True

    def _cpu_seconds(self) -> float:
        seconds = 0.0
        with suppress(psutil.NoSuchProcess):
            for member in (self._process, *self._process.children(recursive=True)):
                with suppress(psutil.NoSuchProcess):
                    seconds += sum(member.cpu_times()[:4])  # With its ended children's.
        return seconds
