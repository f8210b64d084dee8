"""The trained part of BERTgrid: from BERT's vectors to a class for each token, and row boxes."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import torch
from safetensors.torch import load_file, save
from torch import Tensor, nn
from torch.nn import functional as F

from tiltgrid.models.batching import bucketed
from tiltgrid.models.bertgrid import tensors
from tiltgrid.models.bertgrid.characters import WORD_SLOT
from tiltgrid.models.bertgrid.grid import GridNetwork, Painter
from tiltgrid.models.bertgrid.mixing import Attention, Neighbours, rotations
from tiltgrid.models.weights import NETWORK_FILE, ModelConfig

_TABLE_WIDTH = 64
_ROW_OUTPUTS = 3  # the anchor mask `in_row`, and the box's top and bottom


class Tokens(NamedTuple):
    """One page's tokens, or several pages' after `padded`."""

    vectors: Tensor
    spellings: Tensor
    boxes: Tensor
    lines: Tensor
    traits: Tensor

    @staticmethod
    def padded(pages: Sequence["Tokens"], device: torch.device) -> "Tokens":
        parts = zip(*pages, strict=True)
        return Tokens(*(bucketed(part).to(device) for part in parts))


class Network(nn.Module):
    def __init__(self, config: ModelConfig) -> None:
        super().__init__()
        self.config = config
        width, cell = config.token_width, config.grid_widths[0]
        if config.reads_characters:
            self.spellings = nn.EmbeddingBag(
                config.hash_buckets, _TABLE_WIDTH, mode="sum", padding_idx=0
            )
            # A trigram that training never met then adds next to nothing.
            nn.init.normal_(self.spellings.weight, std=0.02)
            self.from_spellings = nn.Linear(_TABLE_WIDTH, width)
        if config.reads_words:
            self.word_vectors = nn.Buffer(torch.zeros(config.hash_buckets, _TABLE_WIDTH))
            self.from_words = nn.Linear(_TABLE_WIDTH, width)
        if config.reads_bert:
            self.from_bert = nn.Linear(tensors.BERT_WIDTH, width)
            nn.init.zeros_(self.from_bert.weight)  # so that training can begin without BERT
        self.from_traits = nn.Linear(tensors.TRAITS + 4, width)
        self.before = nn.ModuleList(Neighbours(width, dilation) for dilation in (1, 2))
        self.to_grid = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, cell))
        self.grid = GridNetwork(config.grid_widths)
        self.from_grid = nn.Linear(cell, width)
        self.attention = nn.ModuleList(Attention(width) for _ in range(config.attention_layers))
        self.after = nn.ModuleList(Neighbours(width) for _ in range(config.attention_layers))
        self.norm = nn.LayerNorm(width)
        self.class_head = nn.Linear(width, len(tensors.COLUMN) - _ROW_OUTPUTS)
        nn.init.constant_(self.class_head.bias, -5.0)  # nearly every token is background
        self.row_head = nn.Linear(cell // 2, _ROW_OUTPUTS)
        self.page_head = nn.Linear(2 * width, len(tensors.PAGE_TYPES) + 1)

    def forward(self, pages: Tokens) -> tuple[Tensor, Tensor]:
        """`token_scores` and `page_scores` of padded pages."""
        present = pages.spellings[..., 0] > 0
        traits = self.from_traits(torch.cat([pages.traits, 4 * pages.boxes - 2], -1))
        tokens = self._embedded(pages.vectors, pages.spellings) + traits
        for layer in self.before:
            tokens = layer(tokens, present)

        painter = Painter(pages.boxes, pages.lines, present, self.config.grid_columns)
        segments, rows = self.grid(painter.paint(self.to_grid(tokens)), painter.mask)
        tokens = tokens + self.from_grid(painter.read(segments))

        turns = rotations(pages.boxes, pages.lines, self.config.token_width)
        for attention, layer in zip(self.attention, self.after, strict=True):
            tokens = layer(attention(tokens, present, turns), present)
        tokens = self.norm(tokens)

        row_scores = self.row_head(F.relu(painter.read(rows)))
        inside = present[..., None]
        pooled = [(tokens * inside).sum(1) / inside.sum(1), tokens.where(inside, -1e4).amax(1)]
        return (
            torch.cat([self.class_head(tokens), row_scores], -1),
            self.page_head(torch.cat(pooled, -1)),
        )

    def _embedded(self, vectors: Tensor, spellings: Tensor) -> Tensor:
        """Each of the paper's five inputs is one of these branches, or the sum of two."""
        branches = []
        if self.config.reads_characters:
            spelled = self.spellings(spellings.flatten(0, 1)).unflatten(0, spellings.shape[:2])
            branches.append(self.from_spellings(spelled))
        if self.config.reads_words:
            branches.append(self.from_words(self.word_vectors[spellings[..., WORD_SLOT]]))
        if self.config.reads_bert:
            branches.append(self.from_bert(vectors))
        return torch.stack(branches).sum(0)

    @staticmethod
    def load(weights: Path) -> "Network":
        network = Network(ModelConfig.load(weights))
        network.load_state_dict(load_file(weights / NETWORK_FILE))
        return network

    def save(self, weights: Path) -> None:
        self.config.save(weights)
        halved = {name: t.half().contiguous() for name, t in self.state_dict().items()}
        # save_file would close the file to other users, such as the one that Triton runs as.
        (weights / NETWORK_FILE).write_bytes(save(halved))
