"""Stops a stack's processes. As a program, it does so when `serve` has gone without doing it.

`serve` writes its list of processes to this program's stdin whenever the list changes. However
`serve` ends, even by SIGKILL, the pipe then closes.
"""

import json
import os
import signal
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import TypedDict

import psutil

_SHARED_MEMORY = Path("/dev/shm")


class Running(TypedDict):
    pid: int
    started: float  # Tells the process from a later one with the same id.
    stop_signal: int
    grace_seconds: float
    shared_memory: str | None  # The prefix of the files that it leaves when it is killed.


def started(process: psutil.Process) -> float:
    """In seconds since boot, which setting the clock does not change."""
    return round(process.create_time() - psutil.boot_time(), 2)


def stop(running: Running) -> None:
    """Ask the process to end; then kill what is left of it and its descendants."""
    with suppress(psutil.NoSuchProcess):
        process = psutil.Process(running["pid"])
        if started(process) != running["started"]:
            return
        family = [process, *process.children(recursive=True)]
        process.send_signal(running["stop_signal"])
        _wait(family, running["grace_seconds"])
        for member in family:
            with suppress(psutil.NoSuchProcess):
                member.kill()
        _wait(family, 5)
    if prefix := running["shared_memory"]:
        for file in _SHARED_MEMORY.glob(f"{prefix}*"):
            file.unlink(missing_ok=True)


def stop_all(processes: dict[str, Running]) -> None:
    """Last started, first stopped: workers hand their jobs back while Postgres still runs."""
    for running in reversed(processes.values()):
        stop(running)


def kill_group(leader: int) -> None:
    with suppress(ProcessLookupError):
        os.killpg(leader, signal.SIGKILL)


def is_alive(process: psutil.Process) -> bool:
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def _wait(processes: list[psutil.Process], seconds: float) -> None:
    deadline = time.monotonic() + seconds
    while any(map(is_alive, processes)) and time.monotonic() < deadline:
        time.sleep(0.02)


if __name__ == "__main__":
    lists = ["{}", *sys.stdin]
    stop_all(json.loads(lists[-1]))
