"""What a run that trains TILT does. The same recipe gives the same weights."""

from dataclasses import dataclass

DOCUMENTS_A_STEP = 4


@dataclass(frozen=True, kw_only=True)
class TiltRecipe:
    name: str
    labels: tuple[str, ...]
    schema: str | None  # of the labels; without one they are bills
    given_text: bool
    start: str | None
    base: str | None
    without: tuple[str, ...]
    steps: int
    learning_rate: float
    seed: int
    real_share: float
    span_share: float
