"""TILT: T5 with adapters, and the additions that begin at zero."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import torch
from safetensors.torch import load_file, save
from torch import Tensor, nn
from torch.nn import functional as F

from tiltgrid.models.attention import HIDDEN
from tiltgrid.models.batching import bucketed, groups
from tiltgrid.models.precision import fast_type
from tiltgrid.models.tilt import image
from tiltgrid.models.tilt.captions import CAPTION_CUES
from tiltgrid.models.tilt.places import PLACE_TRAITS, Places
from tiltgrid.models.tilt.prompts import NOWHERE, PAD, SHARED, Chunk, Prompt, Prompter
from tiltgrid.models.tilt.steps import RELATIONS
from tiltgrid.models.tilt.t5 import T5, buckets, looked_up
from tiltgrid.models.tilt.tensors import FIRST_TOKEN
from tiltgrid.models.tilt.weights import TILT_FILE, TiltConfig
from tiltgrid.models.weights import WeightsError

PADDING = -2  # the owner of what pads a batch
_POINTER = 192
_FARTHEST = (64, 256)  # steps across and down from which all distances share a bucket
_BUCKETS = 33  # the last is for a pair of which one is not on the page


class Asking(NamedTuple):
    prompt: Prompt
    places: Places
    additions: Tensor  # to each place's embeddings


class Reading(NamedTuple):
    """The encoder's output for one prompt."""

    prompt: Prompt
    places: Places
    vectors: Tensor  # [pieces, width]
    owners: Tensor
    slots: Tensor  # [slots, width]
    questions: Tensor  # [questions, width]


def _zero(inputs: int, outputs: int) -> nn.Linear:
    layer = nn.Linear(inputs, outputs, bias=False)
    nn.init.zeros_(layer.weight)
    return layer


class Tilt(nn.Module):
    def __init__(self, config: TiltConfig) -> None:
        super().__init__()
        self.config = config
        folder = config.base_model.folder()
        self.t5, self.prompter = T5(folder, config.rank), Prompter(folder)
        width = self.t5.width
        if config.spatial:
            self.spatial_bias = nn.Parameter(torch.zeros(2, _BUCKETS, self.t5.heads))
        if config.image:
            self.unet, self.from_image = image.UNet(), _zero(image.DEPTH, width)
        self.from_traits = _zero(PLACE_TRAITS, width)
        self.from_question, self.from_taken = _zero(width, width), _zero(width, width)
        self.fixed_slots = nn.Parameter(torch.randn(FIRST_TOKEN, width))
        self.pointer_query = _zero(width, _POINTER)
        self.pointer_key = nn.Linear(width, _POINTER, bias=False)
        self.relation_weights = _zero(width, RELATIONS + CAPTION_CUES)
        self.eval()

    def additions(self, places: Places) -> Tensor:
        """[places, width]: what the picture and the traits add to the embeddings."""
        added = self.from_traits(places.traits).float()
        for number, picture in places.pictures.items():
            own = (places.pages == number).nonzero()[:, 0]
            seen = image.pooled(self.unet(picture[None])[0], places.regions[own])
            added = added.index_add(0, own, self.from_image(seen).float())
        # The row at the end is that of the pieces that are NOWHERE.
        return F.pad(added * self.t5.embedding_size, (0, 0, 0, 1))

    def read(self, askings: Sequence[Asking]) -> list[Reading]:
        work = [(asking, chunk) for asking in askings for chunk in asking.prompt.chunks]
        encoded: dict[int, Tensor] = {}
        for group in groups([len(chunk.pieces) for _, chunk in work], self.fixed_slots.device):
            hidden = bucketed([self._embedded(*work[i]) for i in group])
            size = hidden.shape[1]
            bias = torch.stack([self._bias(work[i][0].places, work[i][1], size) for i in group])
            for index, vectors in zip(group, self.t5.encode(hidden, bias), strict=True):
                kept = work[index][1].kept
                encoded[index] = vectors[: len(kept)][kept]
        done = (encoded[index] for index in range(len(work)))
        return [self._reading(a, torch.cat([next(done) for _ in a.prompt.chunks])) for a in askings]

    def _embedded(self, asking: Asking, chunk: Chunk) -> Tensor:
        pieces = self.t5.embed(chunk.pieces) * (chunk.pieces != PAD)[:, None]
        return pieces + asking.additions[chunk.places]

    def _bias(self, places: Places, chunk: Chunk, size: int) -> Tensor:
        """[heads, size, size]: the three biases, summed once for all layers."""
        bias = self.t5.sequential_bias(chunk.positions - chunk.positions[:, None], decoder=False)
        asks = chunk.owners != SHARED
        apart = asks & asks[:, None] & (chunk.owners != chunk.owners[:, None])
        bias = bias.masked_fill_(apart, HIDDEN)
        if self.config.spatial:
            across, down = self.spatial_bias
            both = (across[:, None] + down).flatten(0, 1)
            bias = bias + looked_up(both, _spatial_buckets(places, chunk))
        missing = size - len(asks)
        bias = bias.to(
            fast_type(bias.device) if torch.is_autocast_enabled(bias.device.type) else bias.dtype
        )
        return (
            F.pad(F.pad(bias, (0, missing), value=HIDDEN), (0, 0, 0, missing)) if missing else bias
        )

    def _reading(self, asking: Asking, vectors: Tensor) -> Reading:
        prompt = asking.prompt
        owners = torch.cat([chunk.owners[chunk.kept] for chunk in prompt.chunks])
        slots = torch.cat([chunk.slots[chunk.kept] for chunk in prompt.chunks])
        own = _normal_means(vectors, slots, len(prompt.ends))[FIRST_TOKEN:]
        questions = _normal_means(vectors, owners, len(prompt.questions))
        return Reading(
            prompt, asking.places, vectors, owners, torch.cat([self.fixed_slots, own]), questions
        )

    def learnt(self) -> dict[str, nn.Parameter]:
        return {name: p for name, p in self.named_parameters() if p.requires_grad}

    @staticmethod
    def load(weights: Path) -> "Tilt":
        network = Tilt(TiltConfig.load(weights))
        saved = load_file(weights / TILT_FILE)
        shapes = {name: parameter.shape for name, parameter in network.learnt().items()}
        if shapes != {name: tensor.shape for name, tensor in saved.items()}:
            raise WeightsError(
                f"{weights} was trained on another base model, or by another version"
            )
        network.load_state_dict(saved, strict=False)
        return network

    def save(self, weights: Path) -> None:
        self.config.save(weights)
        halved = {name: p.detach().half().contiguous() for name, p in self.learnt().items()}
        (weights / TILT_FILE).write_bytes(save(halved))


def _spatial_buckets(places: Places, chunk: Chunk) -> Tensor:
    """For each pair of pieces, its horizontal bucket times _BUCKETS plus its vertical one."""
    own, of_piece = torch.unique(chunk.places, return_inverse=True)
    spots = F.pad(places.spots, (0, 0, 0, 1))[own]
    found = []
    for axis, farthest in zip(spots.T, _FARTHEST, strict=True):
        every = torch.arange(-farthest, farthest + 1, device=axis.device)
        distances = (axis - axis[:, None]).round().clamp(-farthest, farthest).long()
        found.append(buckets(every, farthest=farthest)[distances + farthest])
    off_page = own == NOWHERE
    pairs = (found[0] * _BUCKETS + found[1]).masked_fill(
        off_page | off_page[:, None], _BUCKETS**2 - 1
    )
    return pairs[of_piece].index_select(1, of_piece)


def _normal_means(vectors: Tensor, groups: Tensor, count: int) -> Tensor:
    """Group -1 is left out."""
    sums = vectors.new_zeros(count + 1, vectors.shape[1]).index_add(0, groups + 1, vectors)
    return F.layer_norm(sums[1:], vectors.shape[1:])
