"""BERTgrid in this process."""

from collections.abc import Sequence
from pathlib import Path

from tiltgrid.models.bertgrid.stages import EncoderStage, GridStage
from tiltgrid.models.bertgrid.tensors import PageInput, PageScores
from tiltgrid.models.weights import SHIPPED, ModelConfig


class LocalScorer:
    def __init__(self, weights: Path = SHIPPED) -> None:
        self.model = ModelConfig.load(weights).name
        self._encoder = EncoderStage(weights)
        self._grid = GridStage(weights)

    def score(self, pages: Sequence[PageInput]) -> list[PageScores]:
        inputs = [vars(page) for page in pages]
        encoded = self._encoder(inputs)
        scored = self._grid([page | dict(more) for page, more in zip(inputs, encoded, strict=True)])
        return [PageScores(**arrays) for arrays in scored]
