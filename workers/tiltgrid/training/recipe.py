"""What a training run does. The same recipe gives the same weights."""

from dataclasses import dataclass

from tiltgrid.models.weights import Input

PAGES_A_STEP = 12
_WARM_UP = 40


def rate_share(step: int, steps: int) -> float:
    """Up, level, then down to nothing over the last 60% of the run."""
    return min((step + 1) / _WARM_UP, 1, (1 - step / steps) / 0.6)


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """BERT costs five times what the rest of a step does, so only `bert_share` of the pages get
    its vectors. Those that are generated come from `encoded` documents, which are encoded once;
    the others are new every time.
    """

    name: str
    labels: tuple[str, ...]
    given_text: bool
    start: str | None  # weights to start from
    input: Input
    adapters: str | None
    steps: int
    learning_rate: float
    seed: int
    real_share: float
    bert_share: float
    encoded: int

    def rate_at(self, step: int) -> float:
        return self.learning_rate * rate_share(step, self.steps)
