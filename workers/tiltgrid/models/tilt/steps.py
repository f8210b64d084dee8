"""An answer in the making. Each step takes one slot: mostly a whole token of the page."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from tiltgrid.document.schema import Question
from tiltgrid.models.tilt.places import Places
from tiltgrid.models.tilt.tensors import FIRST_TOKEN, NEXT_CELL, NONE

RELATIONS = 10


class Step(NamedTuple):
    question: int
    number: int = 0
    taken: int = NONE  # the slot that the step before took
    last: int = -1  # the latest token
    start: int = -1  # the first token of its cell

    def after(self, slot: int, question: Question) -> "Step":
        if slot == NEXT_CELL:
            return self._replace(number=self.number + 1, taken=slot)
        token = slot - FIRST_TOKEN
        begins = question.is_figure or self.taken < FIRST_TOKEN
        return Step(self.question, self.number + 1, slot, token, token if begins else self.start)


def goes_on(question: Question, slot: int, tokens: int) -> bool:
    """One token is enough for a figure, as its form shows how far it reaches."""
    if question.is_figure and not question.is_column:
        return False
    return slot == NEXT_CELL or 0 <= slot - FIRST_TOKEN < tokens


def steps_of(path: Sequence[int], number: int, question: Question) -> list[Step]:
    """The steps that take the path's slots."""
    steps = [Step(number)]
    for slot in path[:-1]:
        steps.append(steps[-1].after(slot, question))
    return steps


def relations(places: Places, last: Tensor, start: Tensor) -> Tensor:
    """[steps, tokens, RELATIONS]: how each token lies to the answer so far."""
    boxes, lines = places.boxes, places.lines
    ahead = torch.arange(len(lines), device=lines.device) - last[:, None]
    below = lines - lines[last, None]
    left, right = (boxes[:, ::2] - boxes[start, None, ::2]).unbind(-1)
    found = [
        ahead == 1,
        ahead.clamp(min=1).log() / 3,
        *(below == count for count in (0, 1, 2)),
        below.clamp(min=1).log() / 2,
        *((-apart.abs() / 0.012).exp() for apart in (left, right, (left + right) / 2)),
        (-left.abs() / 0.1).exp(),
    ]
    return torch.stack([part.float() for part in found], -1) * (last >= 0)[:, None, None]
