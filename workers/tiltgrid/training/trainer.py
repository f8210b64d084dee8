"""The training loop. It writes its state as it goes, and carries on from there when run again."""

from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

import torch

from tiltgrid.models.arrays import Arrays
from tiltgrid.models.bertgrid.network import Network, Tokens
from tiltgrid.models.bertgrid.stages import blank_vectors, network_input
from tiltgrid.models.precision import mixed
from tiltgrid.training.augmentation import disturbed
from tiltgrid.training.cache import Cache
from tiltgrid.training.checkpoint import Checkpoint
from tiltgrid.training.losses import page_losses
from tiltgrid.training.mixture import Drawn, Mixture
from tiltgrid.training.optimiser import optimisers
from tiltgrid.training.recipe import PAGES_A_STEP, Recipe


class Trainer:
    def __init__(
        self, network: Network, recipe: Recipe, cache: Cache, out: Path, device: torch.device
    ) -> None:
        self._network = network.to(device)
        self._optimisers = optimisers(network, recipe.learning_rate)
        self._recipe, self._cache, self._out, self._device = recipe, cache, out, device
        self._checkpoint = Checkpoint(out, asdict(recipe), [network, *self._optimisers])
        self.step = self._checkpoint.resume()

    def run(self, mixture: Mixture) -> Iterator[float]:
        """Yields the loss of each step."""
        while self.step < self._recipe.steps:
            loss = self._learn(mixture.batches(self.step))
            self.step += 1
            if self._checkpoint.is_due or self.step == self._recipe.steps:
                self.save()
            yield loss

    def save(self) -> None:
        self._checkpoint.save(self.step)
        self._network.save(self._out)

    def _arrays(self, drawn: Drawn) -> Arrays:
        page = drawn.example.page
        if drawn.with_bert and self._network.config.reads_bert:
            return vars(page) | {"vectors": self._cache.vectors(page)}
        return vars(page) | {"vectors": blank_vectors(vars(page))}

    def _learn(self, batches: list[list[Drawn]]) -> float:
        arrays = [list(map(self._arrays, batch)) for batch in batches]
        # Seeded after the encoder has loaded, which draws random numbers of its own.
        torch.manual_seed(self._recipe.seed * 1_000_003 + self.step)
        total = 0.0
        for batch, pages in zip(batches, arrays, strict=True):
            inputs = [disturbed(network_input(page, self._network.config)) for page in pages]
            with mixed(self._device):
                scores = self._network(Tokens.padded(inputs, self._device))
            token_scores, page_scores = (part.float() for part in scores)
            examples = [drawn.example for drawn in batch]
            loss = page_losses(token_scores, page_scores, examples).sum() / PAGES_A_STEP
            torch.autograd.backward(loss)
            total += loss.item()
        torch.nn.utils.clip_grad_norm_(self._network.parameters(), 1.0)
        for optimiser in self._optimisers:
            for group in optimiser.param_groups:
                group["lr"] = self._recipe.rate_at(self.step)
            optimiser.step()
            optimiser.zero_grad()
        return total
