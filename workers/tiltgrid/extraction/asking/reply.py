"""What TILT says to one question, in terms of the document's tokens."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tiltgrid.document.schema import Question
from tiltgrid.models.tilt.tensors import FIRST_TOKEN, NO, NONE, YES, Answerer, TiltInput
from tiltgrid.reading.tokens import Token


@dataclass(frozen=True)
class Reply:
    question: Question
    absent: float
    said: dict[str, float]  # the chance of each option, or of yes and no
    starts: NDArray[np.float32]  # the chance of each token to be the answer's first
    # The likeliest answer's tokens: a run for each cell, with the chance of its least sure step.
    cells: list[tuple[list[int], float]]

    def by_spelling(self, tokens: Sequence[Token]) -> NDArray[np.float32]:
        """`starts`, with the chances of tokens that read alike given to the likeliest of them."""
        alike = defaultdict(list)
        for index, token in enumerate(tokens):
            alike[token.text.casefold()].append(index)
        gathered = np.zeros_like(self.starts)
        for own in alike.values():
            gathered[own[self.starts[own].argmax()]] = self.starts[own].sum()
        return gathered

    def chance_of_path(self, tokens: Sequence[Token]) -> float:
        """Of a field's answer. It is no less sure for being printed twice."""
        (cell, later), *_ = self.cells
        return min(float(self.by_spelling(tokens)[cell[0]]), later)


def replies_to(
    questions: Sequence[Question], document: TiltInput, answerer: Answerer
) -> list[Reply]:
    replies, count = answerer.answer(document, questions), len(document.lines)
    rows = zip(questions, replies.chances, replies.paths, replies.path_chances, strict=True)
    found = []
    for question, chances, path, steps in rows:
        options = chances[FIRST_TOKEN + count :].tolist()
        said = dict(zip(question.options, options, strict=False))
        said = said or {"yes": float(chances[YES]), "no": float(chances[NO])}
        starts = chances[FIRST_TOKEN : FIRST_TOKEN + count]
        cells = _cells(question, (path - FIRST_TOKEN).tolist(), steps.tolist(), count)
        found.append(Reply(question, float(chances[NONE]), said, starts, cells))
    return found


def _cells(
    question: Question, path: list[int], steps: list[float], count: int
) -> list[tuple[list[int], float]]:
    if not question.is_column:
        cell = [token for token in path if 0 <= token < count]
        return [(cell, min(steps[1:], default=1.0))] if cell else []
    cells: list[tuple[list[int], float]] = []
    is_open = False
    for token, chance in zip(path, steps, strict=True):
        if is_open:
            tokens, least = cells[-1]
            cells[-1] = ([*tokens, token] if token >= 0 else tokens, min(least, chance))
        elif token >= 0:
            cells.append(([token], chance))
        is_open = token >= 0 and not question.is_figure
    return cells
