"""T5's own layers, run with any attention bias and with several answers in one sequence."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from peft import LoraConfig, get_peft_model
from torch import Tensor, nn
from torch.nn import functional as F
from transformers import T5ForConditionalGeneration
from transformers.models.t5.modeling_t5 import T5Attention
from transformers.utils import logging

from tiltgrid.models.attention import attend

KeysAndValues = tuple[Tensor, Tensor]

_ADAPTER_GAIN = 10.0


def buckets(distances: Tensor, *, farthest: int = 128, both_ways: bool = True) -> Tensor:
    """32 buckets, which widen logarithmically."""
    found: Tensor = T5Attention._relative_position_bucket(  # type: ignore[no-untyped-call]
        distances, both_ways, 32, farthest
    )
    return found


class T5(nn.Module):
    def __init__(self, folder: Path, rank: int) -> None:
        super().__init__()
        logging.set_verbosity_error()  # type: ignore[no-untyped-call]
        logging.disable_progress_bar()  # type: ignore[no-untyped-call]
        self.base: Any = T5ForConditionalGeneration.from_pretrained(folder, dtype=torch.float32)
        # transformers calls them tied in every T5, which peft warns of where they are not.
        self.base.config.tie_word_embeddings = self.base.lm_head.weight is self.base.shared.weight
        self.width: int = self.base.config.d_model
        self.heads: int = self.base.config.num_heads
        self.embedding_size = float(self.base.shared.weight.detach()[:2000].std())
        # T5's matrices differ thirtyfold in size, so each adapter is scaled to its own.
        sizes = {name: float(layer.weight.detach().std()) for name, layer in self._matrices()}
        adapters = LoraConfig(r=rank, lora_alpha=rank, target_modules=list(sizes))
        self._unload = get_peft_model(self.base, adapters).merge_and_unload
        for name, size in sizes.items():
            layer: Any = self.base.get_submodule(name)
            layer.set_scale("default", _ADAPTER_GAIN * size)
            layer.cast_input_dtype_enabled = False

    def narrow(self, dtype: torch.dtype) -> None:
        """Keeps the frozen matrices in `dtype`, so that they are not converted for each use."""
        for name, layer in self._matrices():
            if "lora_" not in name:
                layer.to(dtype)

    def merge_adapters(self) -> None:
        self._unload()

    def embed(self, pieces: Tensor) -> Tensor:
        return F.embedding(pieces, self.base.shared.weight)

    def sequential_bias(self, distances: Tensor, *, decoder: bool) -> Tensor:
        """[heads, *distances.shape]."""
        stack = self.base.decoder if decoder else self.base.encoder
        table = stack.block[0].layer[0].SelfAttention.relative_attention_bias.weight
        reach = self.base.config.relative_attention_max_distance
        every = torch.arange(-reach, reach + 1, device=distances.device)
        by_distance: Tensor = table[buckets(every, farthest=reach, both_ways=not decoder)]
        return looked_up(by_distance, distances.clamp(-reach, reach) + reach)

    def encode(self, hidden: Tensor, bias: Tensor) -> Tensor:
        for block in self.base.encoder.block:
            own, forward = block.layer
            normal = _normal(own.layer_norm, hidden)
            seen = self._keys_and_values(own.SelfAttention, normal)
            hidden = hidden + self._attend(own.SelfAttention, normal, seen, bias)
            hidden = hidden + self._feed_forward(forward, hidden)
        return _normal(self.base.encoder.final_layer_norm, hidden).float()

    def memory(self, encoded: Tensor) -> list[KeysAndValues]:
        """What each layer of the decoder needs of the encoder's output."""
        layers = (block.layer[1].EncDecAttention for block in self.base.decoder.block)
        return [self._keys_and_values(layer, encoded) for layer in layers]

    def decode(
        self,
        hidden: Tensor,
        bias: Tensor,
        memory: Sequence[KeysAndValues],
        memory_bias: Tensor,
        cache: dict[int, KeysAndValues],
    ) -> Tensor:
        """`cache` holds each layer's earlier steps, and gains these."""
        for number, block in enumerate(self.base.decoder.block):
            own, across, forward = block.layer
            normal = _normal(own.layer_norm, hidden)
            keys, values = self._keys_and_values(own.SelfAttention, normal)
            if number in cache:
                keys = torch.cat([cache[number][0], keys], 2)
                values = torch.cat([cache[number][1], values], 2)
            cache[number] = (keys, values)
            hidden = hidden + self._attend(own.SelfAttention, normal, cache[number], bias)
            normal = _normal(across.layer_norm, hidden)
            hidden = hidden + self._attend(
                across.EncDecAttention, normal, memory[number], memory_bias
            )
            hidden = hidden + self._feed_forward(forward, hidden)
        return _normal(self.base.decoder.final_layer_norm, hidden).float()

    def output_vectors(self, pieces: Tensor | slice) -> Tensor:
        """Times the decoder's output, these give the logits of the pieces."""
        vectors: Tensor = self.base.lm_head.weight[pieces]
        return vectors * self.width**-0.5 if self.base.config.scale_decoder_outputs else vectors

    def _matrices(self) -> list[tuple[str, nn.Linear]]:
        modules = self.base.named_modules()
        return [(n, m) for n, m in modules if isinstance(m, nn.Linear) and ".block." in n]

    def _split(self, vectors: Tensor) -> Tensor:
        return torch.unflatten(vectors, -1, (self.heads, -1)).transpose(1, 2)

    def _keys_and_values(self, layer: Any, hidden: Tensor) -> KeysAndValues:
        return self._split(layer.k(hidden)).contiguous(), self._split(layer.v(hidden)).contiguous()

    def _attend(self, layer: Any, hidden: Tensor, seen: KeysAndValues, bias: Tensor) -> Tensor:
        mixed = attend(self._split(layer.q(hidden)), *seen, bias)
        change: Tensor = layer.o(mixed.transpose(1, 2).flatten(2))
        return change

    def _feed_forward(self, layer: Any, hidden: Tensor) -> Tensor:
        normal, dense = _normal(layer.layer_norm, hidden), layer.DenseReluDense
        if self.base.config.is_gated_act:
            inner = F.gelu(dense.wi_0(normal)) * dense.wi_1(normal)
        else:
            inner = F.relu(dense.wi(normal))
        change: Tensor = dense.wo(inner)
        return change


def looked_up(table: Tensor, indices: Tensor) -> Tensor:
    """[heads, *indices.shape], from a table with a column a head."""
    heads = table.shape[1]
    return table.T.gather(1, indices.flatten().expand(heads, -1)).view(heads, *indices.shape)


def _normal(norm: Any, hidden: Tensor) -> Tensor:
    normal = F.rms_norm(hidden, hidden.shape[-1:], norm.weight, norm.variance_epsilon)
    place = hidden.device.type
    # Converted here once, and not by each of the matrices that read it.
    return (
        normal.to(torch.get_autocast_dtype(place)) if torch.is_autocast_enabled(place) else normal
    )
