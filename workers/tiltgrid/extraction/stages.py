"""Tells which stage a file is in, by watching the pipeline's calls to the networks."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from tiltgrid.document.errors import UnavailableError
from tiltgrid.document.schema import Question
from tiltgrid.models.bertgrid.tensors import PageInput, PageScores
from tiltgrid.models.scorer import Scorer
from tiltgrid.models.tilt.tensors import Answerer, Replies, TiltInput


class ScorerLostError(UnavailableError):
    """A call with a file's pages got no answer. Those pages may be the cause."""


@dataclass(frozen=True)
class WatchedScorer:
    scorer: Scorer
    enter: Callable[[str], None]

    @property
    def model(self) -> str:
        return self.scorer.model

    def score(self, pages: Sequence[PageInput]) -> list[PageScores]:
        with _inferring(self.enter):
            return self.scorer.score(pages)


@dataclass(frozen=True)
class WatchedAnswerer:
    answerer: Answerer
    enter: Callable[[str], None]

    @property
    def model(self) -> str | None:
        return self.answerer.model

    def answer(self, document: TiltInput, questions: Sequence[Question]) -> Replies:
        with _inferring(self.enter):
            return self.answerer.answer(document, questions)


@contextmanager
def _inferring(enter: Callable[[str], None]) -> Iterator[None]:
    enter("infer")
    try:
        yield
    except UnavailableError as error:
        raise ScorerLostError(str(error)) from error
    enter("decode")
