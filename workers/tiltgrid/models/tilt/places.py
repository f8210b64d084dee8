"""A document as places: its tokens, then 16 image tokens for each page with little text."""

from itertools import product
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from tiltgrid.models.bertgrid.tensors import TRAITS, unpack_text
from tiltgrid.models.tilt.tensors import TiltInput

PLACE_TRAITS = TRAITS + 4 + 3

_LITTLE_TEXT = 40
_TILES = torch.tensor([(x, y, x + 1, y + 1) for y, x in product(range(4), repeat=2)]) / 4
_STEPS_ACROSS = 64
_STEPS_A_TEXT_HEIGHT = 2
_BETWEEN_PAGES = 40


class Places(NamedTuple):
    """`words`, `boxes` and `lines` are of the tokens alone."""

    words: list[str]
    boxes: Tensor
    lines: Tensor
    traits: Tensor
    pages: Tensor
    regions: Tensor
    spots: Tensor  # [places, 2]: across and down, in the steps of the spatial bias
    pictures: dict[int, Tensor]  # by page, where there is one


def places_of(document: TiltInput, device: torch.device, *, image: bool) -> Places:
    boxes, regions = torch.tensor(document.boxes), torch.tensor(document.regions)
    pages, lines = torch.tensor(document.pages).long(), torch.tensor(document.lines).long()
    count = len(document.pictures)
    order = torch.stack([pages == 0, pages == 1, pages == count - 1], 1)
    traits = torch.cat([torch.tensor(document.traits), 4 * boxes - 2, order], 1)
    spots = torch.stack([boxes[:, ::2].mean(1) * _STEPS_ACROSS, _down(boxes, lines, pages)], 1)

    shown = [n for n in range(count) if image and np.ptp(document.pictures[n])]
    for number in shown:
        if (document.pages == number).sum() < _LITTLE_TEXT:
            pages = torch.cat([pages, torch.full((len(_TILES),), number)])
            regions = torch.cat([regions, _TILES])
            traits = torch.cat([traits, F.pad(4 * _TILES - 2, (TRAITS, 3))])
            spots = torch.cat([spots, (_TILES[:, :2] + _TILES[:, 2:]) / 2 * _STEPS_ACROSS])
    return Places(
        words=unpack_text(document.text) if len(boxes) else [],
        boxes=boxes.to(device),
        lines=lines.to(device),
        traits=traits.to(device),
        pages=pages.to(device),
        regions=regions.to(device),
        spots=spots.to(device),
        pictures={n: torch.tensor(document.pictures[n], device=device) for n in shown},
    )


def _down(boxes: Tensor, lines: Tensor, pages: Tensor) -> Tensor:
    """Pages lie one below the other, and a line's tokens are level however askew it is."""
    down, top = torch.zeros(len(boxes)), 0.0
    for number in torch.unique(pages):
        own = pages == number
        _, line, sizes = torch.unique(lines[own], return_inverse=True, return_counts=True)
        middles = torch.zeros(len(sizes)).index_add(0, line, boxes[own, 1::2].mean(1)) / sizes
        height = (boxes[own, 3] - boxes[own, 1]).median().clamp(min=1e-3)
        down[own] = top + middles[line] / height * _STEPS_A_TEXT_HEIGHT
        top = float(down[own].max()) + _BETWEEN_PAGES
    return down
