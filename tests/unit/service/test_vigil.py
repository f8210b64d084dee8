import subprocess
from contextlib import closing, contextmanager

import pytest

from tests.served import eventually
from tiltgrid.document.errors import UnavailableError
from tiltgrid.stack import vigil
from tiltgrid.stack.vigil import Vigil


@contextmanager
def watching(answers):
    """The probe passes `answers` times and then fails for ever."""
    asked = []

    def probe():
        asked.append(None)
        if len(asked) > answers:
            raise UnavailableError

    idle = subprocess.Popen(["cat"], stdin=subprocess.PIPE)
    with idle, closing(Vigil(idle.pid, probe, 0.05)) as watched:
        yield watched, asked


def test_an_idle_program_that_has_stopped_answering_is_hung():
    with watching(1) as (watched, asked):
        eventually(lambda: watched.hung)
    assert len(asked) < 30


@pytest.mark.parametrize("why", ["starting", "busy"])
def test_a_program_that_is_starting_or_busy_gets_far_longer(monkeypatch, why):
    monkeypatch.setattr(vigil, "_BUSY_PATIENCE", 10**6)
    if why == "busy":
        seconds = iter(range(10**9))
        monkeypatch.setattr(Vigil, "_cpu_seconds", lambda _: next(seconds))
    with watching(1 if why == "busy" else 0) as (watched, asked):
        eventually(lambda: len(asked) > 30 or watched.hung)
        assert not watched.hung
        monkeypatch.setattr(vigil, "_BUSY_PATIENCE", 1)
        eventually(lambda: watched.hung)
