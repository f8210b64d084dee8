"""TILT over named arrays, as run in process and served by Triton."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from tiltgrid.document.schema import Question
from tiltgrid.models.arrays import Arrays
from tiltgrid.models.precision import best_device, fast_type, mixed
from tiltgrid.models.tilt.decoding import Decoding
from tiltgrid.models.tilt.network import Asking, Reading, Tilt
from tiltgrid.models.tilt.places import places_of
from tiltgrid.models.tilt.prompts import in_prompts
from tiltgrid.models.tilt.steps import Step, goes_on
from tiltgrid.models.tilt.tensors import END, FIRST_TOKEN, NONE, Replies, TiltInput, pack, unpack
from tiltgrid.models.tilt.weights import SHIPPED_TILT

_LONGEST_VALUE = 120  # steps; a column may take as many as its pages have tokens
_PIECES_DECODED_TOGETHER = 16_000


@dataclass
class _Reply:
    chances: list[float] = field(default_factory=list)
    path: list[int] = field(default_factory=list)
    path_chances: list[float] = field(default_factory=list)


class TiltStage:
    def __init__(self, weights: Path = SHIPPED_TILT, device: str | None = None) -> None:
        self._device = torch.device(device or best_device())
        self._network = Tilt.load(weights)
        self._network.t5.merge_adapters()
        self._network.t5.narrow(fast_type(self._device))
        self._network.to(self._device)
        self.model = self._network.config.name

    def answer(self, document: TiltInput, questions: Sequence[Question]) -> Replies:
        return Replies(**self([pack(document, questions)])[0])

    @torch.inference_mode()
    def __call__(self, requests: Sequence[Arrays]) -> list[Arrays]:
        asked = [unpack(request) for request in requests]
        with mixed(self._device):
            askings = [asking for pair in asked for asking in self._askings(*pair)]
            longest = max(sum(len(c.pieces) for c in a.prompt.chunks) for a in askings)
            size = max(_PIECES_DECODED_TOGETHER // longest, 1)
            batches = (askings[start : start + size] for start in range(0, len(askings), size))
            replies = iter(
                [r for batch in batches for r in self._greedy(self._network.read(batch))]
            )
        return [_arrays(list(islice(replies, len(questions)))) for _, questions in asked]

    def _askings(self, document: TiltInput, questions: Sequence[Question]) -> list[Asking]:
        """The pictures are looked at once, however many prompts the questions take."""
        network = self._network
        places = places_of(document, self._device, image=network.config.image)
        additions, spelt = network.additions(places), network.prompter.spelt(places.words)
        prompts = (network.prompter.prompt(own, places, spelt) for own in in_prompts(questions))
        return [Asking(prompt, places, additions) for prompt in prompts]

    def _greedy(self, readings: Sequence[Reading]) -> list[_Reply]:
        decoding = Decoding(self._network, readings)
        replies = [[_Reply() for _ in reading.prompt.questions] for reading in readings]
        steps = [[Step(number) for number in range(len(own))] for own in replies]
        while any(steps):
            each = zip(readings, replies, steps, decoding.scores(steps), strict=True)
            steps = [
                [
                    following
                    for step, chances in zip(own, scores.exp().cpu().numpy(), strict=True)
                    if (following := _take(reading, step, chances, written[step.question]))
                ]
                for reading, written, own, scores in each
            ]
        return [reply for own in replies for reply in own]


def _take(reading: Reading, step: Step, chances: NDArray[np.float32], reply: _Reply) -> Step | None:
    question, tokens = reading.prompt.questions[step.question], len(reading.places.words)
    if step.number == 0:
        own = [*range(FIRST_TOKEN + tokens), *reading.prompt.options[step.question]]
        chances = chances[own]
        reply.chances = chances.tolist()
        # Whether it is absent is for the caller to weigh against all printings together.
        chances[NONE] = 1e-30
    slot = int(chances.argmax())
    reply.path.append(slot)
    reply.path_chances.append(float(chances[slot]))
    is_hopeless = step.number == 0 and reply.chances[NONE] > 0.9
    is_too_long = step.number >= _LONGEST_VALUE and not question.is_column
    if is_hopeless or is_too_long or not goes_on(question, slot, tokens):
        return None
    return step.after(slot, question)


def _arrays(replies: Sequence[_Reply]) -> Arrays:
    def table(rows: list[list[Any]], filler: float, dtype: type) -> NDArray[Any]:
        width = max(map(len, rows))
        return np.array([row + [filler] * (width - len(row)) for row in rows], dtype)

    return {
        "chances": table([reply.chances for reply in replies], 0, np.float32),
        "paths": table([reply.path for reply in replies], END, np.int32),
        "path_chances": table([reply.path_chances for reply in replies], 1, np.float32),
    }
