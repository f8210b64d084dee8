"""Runs programs, restarts those that die or hang, and leaves none behind."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import psutil
import structlog

from tiltgrid.document.errors import UnavailableError
from tiltgrid.home import read_json, write_private
from tiltgrid.logs import explained
from tiltgrid.stack import reaper
from tiltgrid.stack.errors import StackError
from tiltgrid.stack.vigil import Probe, Vigil

log = structlog.get_logger(__name__)

PROCESSES_FILE = "processes.json"
_START_SECONDS = 600
_RESTART_SECONDS = 2
LOG_BYTES = 10_000_000


@dataclass(frozen=True, kw_only=True)
class Program:
    name: str
    command: Sequence[str | Path]
    environment: Mapping[str, str]
    options: Mapping[str, Any] = field(default_factory=dict)  # More arguments of Popen.
    own_log: bool = True  # Or else it shares our stderr.
    stop_signal: signal.Signals = signal.SIGTERM
    grace_seconds: float = 10
    shared_memory: str | None = None
    # For a program that stays up, useless, when one of its children has died.
    needs_children: bool = False
    probe: Probe | None = None


@dataclass
class _Child:
    program: Program
    popen: subprocess.Popen[bytes]
    running: reaper.Running
    vigil: Vigil | None
    since: float = field(default_factory=time.monotonic)
    children: set[psutil.Process] = field(default_factory=set)

    def is_hung(self) -> bool:
        return bool(self.vigil and self.vigil.hung)

    def end_vigil(self) -> None:
        if self.vigil:
            self.vigil.close()

    def is_dead(self) -> bool:
        if self.popen.poll() is not None:
            return True
        if self.program.needs_children:
            self.children.update(psutil.Process(self.popen.pid).children())
        return not all(map(reaper.is_alive, self.children))


class Supervisor:
    def __init__(self, home: Path, hung_seconds: float = 15) -> None:
        self._home, self._hung_seconds = home, hung_seconds
        self._children: dict[str, _Child] = {}
        (home / "logs").mkdir(mode=0o700, exist_ok=True)
        # These still run if the last `serve` was killed just now, or its reaper with it.
        listed = home / PROCESSES_FILE
        if listed.exists() and listed.stat().st_mtime > psutil.boot_time():
            reaper.stop_all(read_json(listed))
        self._reaper = _start_reaper()

    def start(self, program: Program) -> None:
        with self._log_file(program).open("ab") if program.own_log else nullcontext() as file:
            popen = subprocess.Popen(
                program.command,
                env=program.environment,
                stdin=subprocess.DEVNULL,
                stdout=file or subprocess.DEVNULL,
                stderr=file,
                start_new_session=True,  # Out of Ctrl-C's way, so that they stop in order.
                **program.options,
            )
        running = reaper.Running(
            pid=popen.pid,
            started=reaper.started(psutil.Process(popen.pid)),
            stop_signal=program.stop_signal,
            grace_seconds=program.grace_seconds,
            shared_memory=program.shared_memory,
        )
        vigil = Vigil(popen.pid, program.probe, self._hung_seconds) if program.probe else None
        self._children[program.name] = _Child(program, popen, running, vigil)
        self._announce()

    def wait_until(self, check: Callable[[], object], seconds: float = _START_SECONDS) -> None:
        """Wait until `check` passes. A program that dies meanwhile has failed to start."""
        deadline = time.monotonic() + seconds
        while True:
            for child in self._children.values():
                if child.popen.poll() is not None:
                    raise StackError(self._last_words(child))
            try:
                check()
                return
            except UnavailableError as error:
                if time.monotonic() > deadline:
                    raise StackError(f"After {seconds:g} s: {explained(error)}") from error
            time.sleep(0.1)

    def tend(self) -> None:
        """Restart what has died or hangs, and rotate the logs."""
        if self._reaper.poll() is not None:
            self._reaper.communicate()
            self._reaper = _start_reaper()
            self._announce()
        for child in list(self._children.values()):
            useless = child.is_dead() or child.is_hung()
            if useless and time.monotonic() - child.since > _RESTART_SECONDS:
                self._restart(child)
            if child.program.own_log:
                _rotate(self._log_file(child.program))

    def close(self) -> None:
        for child in self._children.values():
            child.end_vigil()
        self._reaper.communicate()
        reaper.stop_all(self._running())  # In case the reaper was dead.
        for child in self._children.values():
            child.popen.wait()
        (self._home / PROCESSES_FILE).unlink(missing_ok=True)

    def _restart(self, child: _Child) -> None:
        name, status = child.program.name, child.popen.poll()
        log.warning("restarting", program=name, status=status, hung=child.is_hung())
        child.end_vigil()
        # A frozen Postgres's sessions are in groups of their own, and would never notice its end.
        reaper.stop(child.running | {"stop_signal": signal.SIGKILL, "grace_seconds": 0})
        reaper.kill_group(child.popen.pid)
        child.popen.wait()
        self.start(child.program)

    def _running(self) -> dict[str, reaper.Running]:
        return {name: child.running for name, child in self._children.items()}

    def _announce(self) -> None:
        line = json.dumps(self._running()) + "\n"
        assert self._reaper.stdin
        with suppress(BrokenPipeError):  # Its successor is told.
            self._reaper.stdin.write(line.encode())
        write_private(self._home / PROCESSES_FILE, line)

    def _log_file(self, program: Program) -> Path:
        return self._home / "logs" / f"{program.name}.log"

    def _last_words(self, child: _Child) -> str:
        message = f"{child.program.name} ended with status {child.popen.returncode}"
        if not child.program.own_log:
            return message
        file = self._log_file(child.program)
        tail = file.read_text(errors="replace").splitlines()[-15:]
        return "\n".join([f"{message}. The end of {file}:", *tail])


def _rotate(file: Path) -> None:
    """In place, as the program keeps the file open. It appends, and so goes on at the start."""
    with suppress(OSError):  # A full disk, or a log that someone removed, stops no server.
        if file.stat().st_size > LOG_BYTES:
            shutil.copyfile(file, file.with_suffix(".log.1"))
            os.truncate(file, 0)


def _start_reaper() -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        [sys.executable, "-P", "-m", reaper.__name__],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        bufsize=0,
        start_new_session=True,
    )
