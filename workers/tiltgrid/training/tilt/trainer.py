"""TILT's training loop. It writes its state as it goes, and carries on from there."""

from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from random import Random

import torch
from torch import nn
from torch.optim import AdamW, Optimizer

from tiltgrid.models.batching import groups
from tiltgrid.models.precision import best_device, fast_type, mixed
from tiltgrid.models.tilt.network import Tilt
from tiltgrid.training.checkpoint import Checkpoint
from tiltgrid.training.optimiser import Muon
from tiltgrid.training.recipe import rate_share
from tiltgrid.training.tilt.losses import loss_of
from tiltgrid.training.tilt.mixture import Mixture
from tiltgrid.training.tilt.recipe import DOCUMENTS_A_STEP, TiltRecipe

# A bias has to reach several units, where a weight's change is a small fraction of one.
_BIAS_RATE = 20
_ADDITION_RATE = 0.3


class Trainer:
    def __init__(self, network: Tilt, recipe: TiltRecipe, out: Path) -> None:
        self._recipe, self._out, self._device = recipe, out, best_device()
        network.t5.narrow(fast_type(self._device))
        self._network = network.to(self._device)
        self._learnt = nn.ParameterList(network.learnt().values())
        self._optimisers = _optimisers(network)
        self._checkpoint = Checkpoint(out, asdict(recipe), [self._learnt, *self._optimisers])
        self.step = self._checkpoint.resume()

    def run(self, mixture: Mixture) -> Iterator[float]:
        """Yields the loss of each step."""
        while self.step < self._recipe.steps:
            loss = self._learn(mixture)
            self.step += 1
            if self._checkpoint.is_due or self.step == self._recipe.steps:
                self._checkpoint.save(self.step)
                self._network.save(self._out)
            yield loss

    def _learn(self, mixture: Mixture) -> float:
        documents, random, total = mixture.documents(self.step), Random(self.step), 0.0
        for group in groups([len(one.document.lines) for one in documents], self._device):
            with mixed(self._device):
                loss = loss_of(self._network, [documents[index] for index in group], random)
            torch.autograd.backward(loss / DOCUMENTS_A_STEP)
            total += loss.item() / DOCUMENTS_A_STEP
        nn.utils.clip_grad_norm_(self._learnt, 1.0)
        rate = self._recipe.learning_rate * rate_share(self.step, self._recipe.steps)
        for optimiser in self._optimisers:
            for settings in optimiser.param_groups:
                settings["lr"] = rate * settings.get("factor", 1)
            optimiser.step()
            optimiser.zero_grad()
        return total


def _optimisers(network: Tilt) -> list[Optimizer]:
    learnt = network.learnt()
    adapters = [learnt.pop(name) for name in list(learnt) if "lora_" in name]
    biases = [learnt.pop(name) for name in list(learnt) if name == "spatial_bias"]
    others = [
        {"params": list(learnt.values()), "factor": _ADDITION_RATE},
        {"params": biases, "factor": _BIAS_RATE},
    ]
    return [
        Muon(adapters, lr=0, weight_decay=0.01),
        AdamW(others, 0, betas=(0.9, 0.98), weight_decay=0, fused=True),
    ]
