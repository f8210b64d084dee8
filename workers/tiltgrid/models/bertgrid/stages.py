"""The two steps of BERTgrid over named arrays, as run in process and served by Triton.

Each takes a batch of pages, with one dict of the arrays in tensors.py for each.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray

from tiltgrid.models.arrays import Arrays
from tiltgrid.models.batching import groups
from tiltgrid.models.bertgrid.characters import hashed_spellings
from tiltgrid.models.bertgrid.network import Network, Tokens
from tiltgrid.models.bertgrid.tensors import BERT_WIDTH, pack_calibration, unpack_text
from tiltgrid.models.eight_bits import quantise
from tiltgrid.models.precision import best_device, fast_type, mixed
from tiltgrid.models.weights import SHIPPED, ModelConfig, adapters_in, base_model_folder


def network_input(page: Arrays, config: ModelConfig) -> Tokens:
    return Tokens(
        vectors=torch.tensor(page["vectors"]),
        spellings=hashed_spellings(unpack_text(page["text"]), config.hash_buckets),
        boxes=torch.tensor(page["boxes"]),
        lines=torch.tensor(page["lines"], dtype=torch.long),
        traits=torch.tensor(page["traits"]),
    )


def blank_vectors(page: Arrays) -> NDArray[np.float32]:
    return np.zeros((len(page["boxes"]), BERT_WIDTH), np.float32)


class EncoderStage:
    """`text` and `boxes` to `vectors` [T, BERT_WIDTH], blank for an input without BERT."""

    def __init__(self, weights: Path = SHIPPED, device: str | None = None) -> None:
        config = ModelConfig.load(weights)
        self._encoder = None
        if config.reads_bert:
            # Importing transformers takes seconds, which the grid's own process need not spend.
            from tiltgrid.models.bertgrid.encoder import Encoder

            encoder = Encoder(base_model_folder(), config.encoder_layers, adapters_in(weights))
            place = torch.device(device or best_device())
            self._encoder = encoder.to(place, fast_type(place))
            quantise(encoder.bert.encoder, place)

    @torch.inference_mode()
    def __call__(self, pages: Sequence[Arrays]) -> list[Arrays]:
        if self._encoder is None:
            return [{"vectors": blank_vectors(page)} for page in pages]
        encoded = self._encoder([(unpack_text(p["text"]), torch.tensor(p["boxes"])) for p in pages])
        return [{"vectors": vectors.cpu().numpy()} for vectors in encoded]


class GridStage:
    """`vectors` and a PageInput's arrays to a PageScores' arrays."""

    def __init__(self, weights: Path = SHIPPED, device: str | None = None) -> None:
        self._device = torch.device(device or best_device())
        self._network = Network.load(weights).to(self._device).eval()

    @torch.inference_mode()
    def __call__(self, pages: Sequence[Arrays]) -> list[Arrays]:
        lengths = [len(page["lines"]) for page in pages]
        results: dict[int, Arrays] = {}
        for group in groups(lengths, self._device):
            inputs = [network_input(pages[index], self._network.config) for index in group]
            with mixed(self._device):
                scores = self._network(Tokens.padded(inputs, self._device))
            tokens, whole = (own.float().cpu().numpy() for own in scores)
            for row, index in enumerate(group):
                results[index] = {
                    "token_scores": tokens[row, : lengths[index]],
                    "page_scores": whole[row],
                    "calibration": pack_calibration(self._network.config.calibration),
                }
        return [results[index] for index in range(len(pages))]
