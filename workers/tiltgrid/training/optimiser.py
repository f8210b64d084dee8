"""Muon for the hidden matrices and AdamW for the rest."""

from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor, nn
from torch.optim import AdamW, Optimizer

from tiltgrid.models.bertgrid.network import Network
from tiltgrid.models.precision import fast_type


class Muon(Optimizer):
    """Momentum made orthogonal before each step.

    torch.optim.Muon takes no convolutions, and uses bfloat16 even where a CPU lacks it.
    """

    def __init__(self, parameters: Iterable[nn.Parameter], lr: float, weight_decay: float) -> None:
        super().__init__(parameters, {"lr": lr, "weight_decay": weight_decay})

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        for group in self.param_groups:
            for weight in group["params"]:
                momentum = self.state[weight].setdefault("momentum", torch.zeros_like(weight))
                momentum.lerp_(weight.grad, 0.08)
                ahead = weight.grad.lerp(momentum, 0.92).flatten(1)
                update = _orthogonal(ahead.to(fast_type(weight.device)))
                weight.mul_(1 - group["lr"] * group["weight_decay"])
                # Scaled to the size of an Adam step, so that one learning rate serves both.
                size = 0.2 * max(update.shape) ** 0.5
                weight.add_(update.reshape(weight.shape), alpha=-group["lr"] * size)


def _orthogonal(matrix: Tensor) -> Tensor:
    """Newton-Schulz iteration."""
    if matrix.shape[0] > matrix.shape[1]:
        return _orthogonal(matrix.T).T
    matrix = matrix / (matrix.norm() + 1e-7)
    for _ in range(5):
        gram = matrix @ matrix.T
        matrix = torch.addmm(matrix, -4.775 * gram + 2.0315 * gram @ gram, matrix, beta=3.4445)
    return matrix


def optimisers(network: Network, rate: float) -> list[Optimizer]:
    hidden: list[nn.Parameter] = []
    others: list[nn.Parameter] = []
    for name, parameter in network.named_parameters():
        is_hidden = parameter.ndim > 1 and not name.startswith("spellings") and "_head" not in name
        (hidden if is_hidden else others).append(parameter)
    return [
        Muon(hidden, lr=rate, weight_decay=0.1),
        AdamW(others, lr=rate, betas=(0.9, 0.98), weight_decay=0.02, fused=True),
    ]
