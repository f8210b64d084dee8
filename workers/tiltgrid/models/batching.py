"""Which inputs run together."""

from collections.abc import Sequence

import torch

_GPU_GROUP = 32


def groups(lengths: Sequence[int], device: torch.device) -> list[list[int]]:
    """Indices to pad into one tensor each.

    One page already fills a CPU core, so there padding would only add work.
    """
    size = 1 if device.type == "cpu" else _GPU_GROUP
    order = sorted(range(len(lengths)), key=lengths.__getitem__)
    return [order[start : start + size] for start in range(0, len(order), size)]
