"""The pipeline in a process of its own, so that a file can crash or hang nothing but that.

`tiltgrid extract` runs one such process a core, and each Celery worker process runs one.
"""

import logging
import math
import os
import pickle
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from queue import SimpleQueue
from threading import Event, Thread
from typing import Any

import psutil

from tiltgrid.document.errors import TiltgridError, UnavailableError
from tiltgrid.document.extraction import Document
from tiltgrid.document.limits import Limits
from tiltgrid.document.request import BILLS, Request
from tiltgrid.extraction.stages import WatchedAnswerer, WatchedScorer
from tiltgrid.logs import trace
from tiltgrid.models import archive
from tiltgrid.models.loading import uncollected
from tiltgrid.models.scorer import Scorer
from tiltgrid.models.tilt.tensors import Answerer
from tiltgrid.reading.errors import LimitError, TimeLimitError
from tiltgrid.settings import model_environment

_START_SECONDS = 3600  # A first start downloads the base model.


class CrashError(TiltgridError):
    code = "crashed"


class MemoryLimitError(LimitError):
    code = "memory_limit"


class AbandonedError(UnavailableError):
    code = "interrupted"


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """What the process runs with. Without `triton_url` it runs the networks itself."""

    limits: Limits
    xml: bool = True
    weights: Path | None = None
    deployed: bytes | None = field(default=None, repr=False)  # An archive, in place of `weights`.
    tilt_weights: Path | None = None
    second_opinion: bool = True
    usual: Request = BILLS  # Its networks are loaded before the first file's time begins.
    triton_url: str | None = None
    triton_seconds: float = 60
    memory_mb: float = math.inf

    @uncollected()
    def scorer(self) -> Scorer:
        # Imported here, as the parent needs neither torch nor gRPC, and the child only one.
        if self.triton_url:
            from tiltgrid.models.triton import TritonScorer

            return TritonScorer(self.triton_url, self.triton_seconds, self.deployed)
        from tiltgrid.models.local import LocalScorer

        if self.deployed:
            with archive.unpacked(self.deployed) as weights:
                return LocalScorer(weights)
        return LocalScorer(self.weights) if self.weights else LocalScorer()

    @uncollected()
    def answerer(self) -> Answerer:
        if self.triton_url:
            from tiltgrid.models.triton import TritonAnswerer

            return TritonAnswerer(self.triton_url, self.triton_seconds)
        from tiltgrid.models.tilt.stage import TiltStage

        return TiltStage(self.tilt_weights) if self.tilt_weights else TiltStage()


class Extractor:
    """Starts its process when first needed, and again after it has died. For one thread."""

    def __init__(self, recipe: Recipe) -> None:
        self._recipe = recipe
        self._process: subprocess.Popen[bytes] | None = None
        self._version: str | None = None

    def follow(self, version: str | None, fetch: Callable[[str], bytes]) -> None:
        """Use the deployed weights of this name from now on, or with None the recipe's own."""
        if version != self._version:
            self._recipe = replace(self._recipe, deployed=fetch(version) if version else None)
            self._version = version
            self.close()

    def extract(
        self,
        data: bytes,
        abandon: Callable[[], bool],
        on_stage: Callable[[str], None] = lambda _: None,
        request: Request = BILLS,
    ) -> tuple[Document, ...]:
        """The work is given up as soon as `abandon` returns true."""
        # What earlier files have left behind must not count against this one.
        if self._megabytes() > self._recipe.memory_mb / 2:
            self.close()
        self.start(abandon)
        on_stage("read")
        seconds = self._recipe.limits.seconds
        documents: tuple[Document, ...] = self._ask((data, request), seconds, abandon, on_stage)
        return documents

    def check(self, abandon: Callable[[], bool]) -> None:
        """Raises UnavailableError unless Triton scores a test page."""
        if self._recipe.triton_url:
            self.start(abandon)
            self._ask(None, _START_SECONDS, abandon)

    def start(self, abandon: Callable[[], bool]) -> None:
        if self._process and self._process.poll() is None:
            return
        self.close()
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", f"import {__name__} as child; child.answer_parent()"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=model_environment(),
            start_new_session=True,  # Ctrl-C is for the parent, which decides what to finish.
        )
        try:
            self._ask(self._recipe, _START_SECONDS, abandon)
        except TiltgridError as error:
            self.close()
            raise UnavailableError(f"The models cannot be loaded: {error}") from error

    def close(self) -> None:
        if self._process:
            with suppress(BrokenPipeError), self._process:
                self._process.kill()
            self._process.wait()
            self._process = None

    def _megabytes(self) -> float:
        with suppress(psutil.NoSuchProcess):
            if self._process:
                return psutil.Process(self._process.pid).memory_info().rss / 1e6
        return 0

    def _ask(
        self,
        request: object,
        seconds: float,
        abandon: Callable[[], bool],
        on_stage: Callable[[str], None] = lambda _: None,
    ) -> Any:
        process = self._process
        assert process and process.stdin and process.stdout  # noqa: PT018
        deadline, answered = time.monotonic() + seconds, Event()
        killed_for: list[TiltgridError] = []

        def watch() -> None:
            while not (killed_for or answered.wait(0.1)):
                if abandon():
                    killed_for.append(AbandonedError("The work was stopped before its end"))
                elif time.monotonic() > deadline:
                    killed_for.append(TimeLimitError(f"The file took more than {seconds:g} s"))
                elif self._megabytes() > (most := self._recipe.memory_mb):
                    killed_for.append(MemoryLimitError(f"The file took more than {most:g} MB"))
            if killed_for:
                process.kill()

        watcher = Thread(target=watch, daemon=True)
        watcher.start()
        try:
            pickle.dump(request, process.stdin)
            process.stdin.flush()
            while isinstance(answer := pickle.load(process.stdout), str):
                on_stage(answer)
        except (BrokenPipeError, EOFError, pickle.UnpicklingError):
            code = process.wait()
            cause = signal.strsignal(-code) if code < 0 else f"exit status {code}"
            answer = killed_for[0] if killed_for else CrashError(f"The process died ({cause})")
        finally:
            answered.set()
            watcher.join()
        if killed_for:
            self.close()
        if isinstance(answer, TiltgridError):
            raise answer
        return answer


def answer_parent() -> None:
    """The child: reads a recipe and then files from stdin, and answers each on stdout.

    Before a file's answer come the names of the stages that it enters. None asks for a check.
    """
    answers = os.fdopen(os.dup(1), "wb")
    # What parsers print or log may quote the document.
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    logging.disable()
    logging.captureWarnings(True)
    requests: SimpleQueue[Any] = SimpleQueue()
    Thread(target=_listen, args=[requests], daemon=True).start()

    def answer(value: object) -> None:
        answers.write(pickle.dumps(value))
        answers.flush()

    try:
        from tiltgrid.extraction.requested import Networks, documents_for
        from tiltgrid.reading.files import read

        recipe: Recipe = requests.get()
        scorer: Any = cache(recipe.scorer)
        networks = Networks(
            lambda: WatchedScorer(scorer(), answer),
            cache(lambda: WatchedAnswerer(recipe.answerer(), answer)),
            recipe.second_opinion,
        )
        networks.load_for(recipe.usual)
    except Exception as error:
        answer(TiltgridError(str(error)))
        return
    answer(None)
    while True:
        try:
            if (work := requests.get()) is None:
                answer(scorer().check())
            else:
                data, request = work
                answer(documents_for(request, read(data, recipe.limits, xml=recipe.xml), networks))
        except TiltgridError as error:
            answer(error)
        except Exception as error:
            place, kind = trace(error)[-2:]
            answer(TiltgridError(f"{kind} at {Path(place).name}"))


def _listen(requests: SimpleQueue[Any]) -> None:
    """Reads on while the child works, so that it ends at once when its parent is gone."""
    try:
        with open(0, "rb", closefd=False) as stdin:
            while True:
                requests.put(pickle.load(stdin))
    finally:
        os._exit(0)
