"""What the pipeline needs of the networks, wherever they run."""

from collections.abc import Sequence
from typing import Protocol

from tiltgrid.models.bertgrid.tensors import PageInput, PageScores


class Scorer(Protocol):
    @property
    def model(self) -> str:
        """The name of the weights, which each result carries."""

    def score(self, pages: Sequence[PageInput]) -> list[PageScores]: ...
