"""Timing by the clock."""

import time
from collections.abc import Callable
from typing import Any


def seconds_of(work: Callable[..., Any], *arguments: Any, **named: Any) -> float:
    """A command that fails is not timed."""
    start = time.perf_counter()
    done = work(*arguments, **named)
    assert getattr(done, "returncode", 0) == 0, done.stderr
    return time.perf_counter() - start
