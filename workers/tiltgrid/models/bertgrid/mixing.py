"""Layers over the tokens, which tell apart those that share a cell and compare distant ones."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from tiltgrid.models.attention import attend, padding_bias

_HEADS = 4


class Neighbours(nn.Module):
    """A residual convolution along the reading order."""

    def __init__(self, width: int, dilation: int = 1) -> None:
        super().__init__()
        self.dilation = dilation
        self.norm = nn.LayerNorm(width)
        self.inner = nn.Linear(3 * width, width)
        self.outer = nn.Linear(width, width)

    def forward(self, tokens: Tensor, present: Tensor) -> Tensor:
        step = self.dilation
        own = self.norm(tokens) * present[..., None]
        padded = F.pad(own, (0, 0, step, step))
        around = torch.cat([padded[:, : -2 * step], own, padded[:, 2 * step :]], -1)
        change: Tensor = self.outer(F.relu(self.inner(around)))
        return tokens + change


def rotations(boxes: Tensor, lines: Tensor, width: int) -> Tensor:
    """Rotary positions, so that attention sees how far apart two tokens' lines and edges are."""
    pairs = width // _HEADS // 2
    across = boxes.new_tensor([3.0, 10.0, 30.0])
    down = boxes.new_tensor([0.03, 0.1, 0.3, 0.8, 1.6])
    angles = torch.cat(
        [boxes[..., :1] * across, boxes[..., 2:3] * across, lines[..., None] * down], -1
    )
    angles = F.pad(angles, (0, pairs - angles.shape[-1]))  # the rest compare content alone
    return torch.polar(torch.ones_like(angles), angles)[:, :, None, None]


class Attention(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width)
        self.query_key = nn.Linear(width, 2 * width)
        self.value = nn.Linear(width, width)
        self.outer = nn.Linear(width, width)

    def forward(self, tokens: Tensor, present: Tensor, turns: Tensor) -> Tensor:
        normal = self.norm(tokens)
        pairs = self.query_key(normal).float().unflatten(-1, (2, _HEADS, -1, 2))
        turned = torch.view_as_real(torch.view_as_complex(pairs) * turns).flatten(-2)
        query, key = turned.permute(2, 0, 3, 1, 4)
        value = self.value(normal).unflatten(-1, (_HEADS, -1)).transpose(1, 2)
        mixed = attend(query * key.shape[-1] ** -0.5, key, value, padding_bias(present))
        change: Tensor = self.outer(mixed.transpose(1, 2).flatten(2))
        return tokens + change
