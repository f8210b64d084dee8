"""The stage that a run is in, and the time that it has spent in each."""

import time


class Stopwatch:
    def __init__(self, stage: str) -> None:
        self.stage = stage
        self._since = time.monotonic()
        self._seconds: dict[str, float] = {}

    def enter(self, stage: str) -> None:
        now = time.monotonic()
        self._seconds[self.stage] = self._seconds.get(self.stage, 0) + now - self._since
        self.stage, self._since = stage, now

    def timings(self) -> dict[str, float]:
        self.enter(self.stage)
        return {stage: round(seconds, 4) for stage, seconds in self._seconds.items()}
