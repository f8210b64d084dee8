"""Matrix products in 8-bit integers, which an x86 processor does twice as fast as bfloat16."""

import os
from functools import cache

import torch
from torch import Tensor, nn

_ZERO = 128  # oneDNN is quick only with unsigned inputs


class EightBitLinear(nn.Module):
    """Each token is scaled on its own, so its result does not depend on what runs with it."""

    def __init__(self, layer: nn.Linear, largest: int) -> None:
        super().__init__()
        weights = layer.weight.float()
        self._scales = _largest(weights)[:, 0] / largest
        whole = (weights / self._scales[:, None]).round().to(torch.int8)
        self._weights = torch.ops.onednn.qlinear_prepack(whole, None)
        self._zeros = torch.zeros(len(weights), dtype=torch.long)
        self.bias = layer.bias

    def forward(self, rows: Tensor) -> Tensor:
        scales = _largest(rows) / 126  # not 127, as bfloat16 may round up
        whole = (rows / scales).round_().add_(_ZERO).to(torch.uint8)
        weights = (self._weights, self._scales, self._zeros)
        unscaled = torch.ops.onednn.qlinear_pointwise(
            whole, 1.0, _ZERO, *weights, None, 1.0, 0, rows.dtype, "none", [], ""
        )
        return torch.addcmul(self.bias, unscaled, scales)


def quantise(network: nn.Module, device: torch.device) -> None:
    """Replaces the linear layers for good, where that is quicker."""
    is_x86 = device.type == "cpu" and torch.cpu.get_capabilities().get("avx2")
    if not is_x86 or os.environ.get("TILTGRID_INT8") == "0":
        return
    for name, layer in list(network.named_modules()):
        if isinstance(layer, nn.Linear):
            network.set_submodule(name, EightBitLinear(layer, _largest_weight()))


def _largest(rows: Tensor) -> Tensor:
    return rows.abs().amax(-1, keepdim=True).clamp_(min=1e-6)


@cache
@torch.no_grad()
def _largest_weight() -> int:
    """Kernels without VNNI add pairs of products in 16 bits, which 8 bits overflow unnoticed."""
    layer, rows = nn.Linear(64, 64), torch.ones(32, 64)
    nn.init.ones_(layer.weight)
    nn.init.zeros_(layer.bias)
    return 127 if torch.allclose(EightBitLinear(layer, 127)(rows), layer(rows), 0.01) else 63
