"""Which inputs run together, and at which length."""

from collections.abc import Sequence

import torch
from torch import Tensor

_GPU_GROUP = 32
_LENGTH_STEP = 32


def groups(lengths: Sequence[int], device: torch.device) -> list[list[int]]:
    """Indices to pad into one tensor each.

    One page already fills a CPU core, so there padding would only add work.
    """
    size = 1 if device.type == "cpu" else _GPU_GROUP
    order = sorted(range(len(lengths)), key=lengths.__getitem__)
    return [order[start : start + size] for start in range(0, len(order), size)]


def bucketed(rows: Sequence[Tensor], filler: int = 0) -> Tensor:
    """The rows, padded to one of a few lengths: each new one costs kernels made for it."""
    length = -(-max(map(len, rows)) // _LENGTH_STEP) * _LENGTH_STEP
    batch = rows[0].new_full((len(rows), length, *rows[0].shape[1:]), filler)
    for number, row in enumerate(rows):
        batch[number, : len(row)] = row
    return batch
