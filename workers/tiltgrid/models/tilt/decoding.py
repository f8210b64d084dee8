"""The decoder over a batch of readings. A reading's questions share its keys and values."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional as F
from torch.nn.utils.rnn import pad_sequence

from tiltgrid.models.attention import HIDDEN
from tiltgrid.models.batching import bucketed
from tiltgrid.models.tilt.captions import caption_cues
from tiltgrid.models.tilt.network import PADDING, Reading, Tilt
from tiltgrid.models.tilt.prompts import PAD, SHARED
from tiltgrid.models.tilt.steps import Step, relations
from tiltgrid.models.tilt.t5 import KeysAndValues
from tiltgrid.models.tilt.tensors import END, FIRST_TOKEN, NEXT_CELL

# T5's logits are spread for choosing among all pieces, and are too sure for the few on a page.
_SPELLING_WEIGHT = 0.5
_RELATION_WEIGHT = 0.3


class Decoding:
    """Steps can be given all at once, as in training, or a few at a time."""

    def __init__(self, network: Tilt, readings: Sequence[Reading]) -> None:
        self._network, self._readings = network, readings
        self._memory = network.t5.memory(bucketed([reading.vectors for reading in readings]))
        self._owners = bucketed([reading.owners for reading in readings], PADDING)
        self._cache: dict[int, KeysAndValues] = {}
        self._earlier = self._owners.new_empty(len(readings), 0, 2)
        self._keys = [network.pointer_key(reading.slots).float() for reading in readings]
        self._cues = [caption_cues(r.prompt.questions, r.places) for r in readings]
        self._spellings = [network.t5.output_vectors(r.prompt.ends[:, 0]) for r in readings]

    def piece_logits(self, pieces: Tensor) -> Tensor:
        """Plain T5: the logits of the piece after each of `pieces`, for the first question."""
        t5, numbers = self._network.t5, torch.arange(len(pieces), device=pieces.device)
        (outputs,) = self._outputs([t5.embed(pieces)], [torch.stack([0 * numbers, numbers], 1)])
        return F.linear(outputs, t5.output_vectors(slice(None)))

    def _outputs(self, inputs: Sequence[Tensor], steps: Sequence[Tensor]) -> Tensor:
        """T5's decoder. `steps` begin with the columns `question` and `number`."""
        new = _padded([own[:, :2] for own in steps], PADDING)
        self._earlier = torch.cat([self._earlier, new], 1)
        others, back = (self._earlier[:, None] - new[:, :, None]).unbind(-1)
        bias = self._network.t5.sequential_bias(back, decoder=True).transpose(0, 1)
        bias = bias.masked_fill(((others != 0) | (back > 0))[:, None], HIDDEN)
        owners = self._owners[:, None]
        memory_bias = torch.where((owners == SHARED) | (owners == new[..., :1]), 0.0, HIDDEN)
        return self._network.t5.decode(
            _padded(inputs), bias, self._memory, memory_bias[:, None], self._cache
        )

    def scores(self, steps: Sequence[Sequence[Step]]) -> list[Tensor]:
        """For each reading, the log probabilities [steps, slots]."""
        rows = [self._owners.new_tensor(own).view(-1, len(Step._fields)) for own in steps]
        inputs = [self._input(*pair) for pair in zip(self._readings, rows, strict=True)]
        outputs = self._outputs(inputs, rows)
        with torch.autocast(outputs.device.type, enabled=False):
            return [self._scores(n, outputs[n, : len(own)], own) for n, own in enumerate(rows)]

    def _input(self, reading: Reading, steps: Tensor) -> Tensor:
        network, (question, number, taken, _, _) = self._network, steps.T
        pieces = reading.prompt.ends[taken, 1].where(number > 0, PAD)
        added = network.from_question(reading.questions[question])
        added = added + network.from_taken(reading.slots[taken])
        # A tenth, as each of these inputs is as wide as the model.
        inputs: Tensor = network.t5.embed(pieces) + added * (network.t5.embedding_size / 10)
        return inputs

    def _scores(self, index: int, outputs: Tensor, steps: Tensor) -> Tensor:
        """A slot scores T5's logit for its first piece, and what the pointer adds for its place."""
        network, reading = self._network, self._readings[index]
        question, number, taken, last, start = steps.T
        normal, keys = F.layer_norm(outputs, outputs.shape[-1:]), self._keys[index]
        scores = network.pointer_query(normal) @ keys.T * keys.shape[1] ** -0.5
        scores = scores + _SPELLING_WEIGHT * outputs @ self._spellings[index].T
        if tokens := len(reading.places.words):
            weights = network.relation_weights(normal) * _RELATION_WEIGHT
            lying = [relations(reading.places, last, start), self._cues[index][question]]
            related = (torch.cat(lying, -1) * weights[:, None]).sum(-1)
            scores = scores + F.pad(related, (FIRST_TOKEN, len(keys) - FIRST_TOKEN - tokens))

        allowed = reading.prompt.allowed[question, number.clamp(max=1)]
        token = torch.arange(len(keys), device=keys.device) - FIRST_TOKEN
        allowed &= (token < 0) | (token > last[:, None])  # An answer runs in reading order.
        allowed[:, NEXT_CELL] &= (taken != NEXT_CELL) & (last < tokens - 1)
        allowed[:, END] &= taken != NEXT_CELL
        log_chances: Tensor = scores.masked_fill(~allowed, HIDDEN).log_softmax(1)
        return log_chances


def _padded(rows: Sequence[Tensor], filler: int = 0) -> Tensor:
    return pad_sequence(list(rows), batch_first=True, padding_value=filler)
