"""Changes that keep the network from learning its few real documents by heart."""

import torch

from tiltgrid.models.bertgrid.network import Tokens
from tiltgrid.models.bertgrid.tensors import LAYOUT_TRAITS


def disturbed(page: Tokens) -> Tokens:
    count = len(page.lines)
    left, right, bend, chance = torch.rand(4).tolist()
    boxes = page.boxes.clone()
    boxes[:, ::2] = 0.08 * left + boxes[:, ::2] ** (0.85 + 0.3 * bend) * (1 - 0.08 * (left + right))
    boxes[:, 1::2] *= 0.8 + 0.2 * torch.rand(1)
    # An empty row here and there shifts the rows against the encoder's strides.
    lines = page.lines + (torch.rand(int(page.lines.max()) + 1) < 0.04).cumsum(0)[page.lines]

    # Some words are unknown to BERT, and some to the character branch, which keeps their shape.
    vectors = (
        page.vectors * (torch.rand(count, 1) > 0.1) * (torch.rand(page.vectors.shape[1]) > 0.1)
    )
    hidden = (torch.rand(count, 1) < 0.1) | (torch.rand(page.spellings.shape) < 0.1)
    hidden[:, 0] = False

    traits = page.traits + 0.1 * torch.randn_like(page.traits)
    if chance < 0.2:  # not every real bill adds up
        traits[:, LAYOUT_TRAITS + 4 :] = 0
    return Tokens(vectors / 0.9, page.spellings * ~hidden, boxes, lines, traits)
