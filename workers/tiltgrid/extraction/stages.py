"""Tells which stage a file is in, by watching the pipeline's calls to the networks."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from tiltgrid.document.errors import UnavailableError
from tiltgrid.models.bertgrid.tensors import PageInput, PageScores
from tiltgrid.models.scorer import Scorer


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
        self.enter("infer")
        try:
            scores = self.scorer.score(pages)
        except UnavailableError as error:
            raise ScorerLostError(str(error)) from error
        self.enter("decode")
        return scores
