"""The training loop. It writes its state as it goes, and carries on from there when run again."""

import time
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

import numpy as np
import torch

from tiltgrid.document.errors import InputError
from tiltgrid.models.bertgrid.network import Network, Tokens
from tiltgrid.models.bertgrid.stages import Arrays, network_input
from tiltgrid.models.bertgrid.tensors import BERT_WIDTH
from tiltgrid.training.augmentation import disturbed
from tiltgrid.training.cache import Cache
from tiltgrid.training.losses import page_losses
from tiltgrid.training.mixture import Drawn, Mixture
from tiltgrid.training.optimiser import optimisers
from tiltgrid.training.recipe import PAGES_A_STEP, Recipe

_CHECKPOINT = "checkpoint.pt"
_CHECKPOINT_SECONDS = 60


class OtherRunError(InputError):
    code = "other_run"


class Trainer:
    def __init__(
        self, network: Network, recipe: Recipe, cache: Cache, out: Path, device: torch.device
    ) -> None:
        self._network = network.to(device)
        self._optimisers = optimisers(network, recipe.learning_rate)
        self._recipe, self._cache, self._out, self._device = recipe, cache, out, device
        self.step = 0
        if (out / _CHECKPOINT).exists():
            self._resume()

    def run(self, mixture: Mixture) -> Iterator[float]:
        """Yields the loss of each step."""
        saved = time.monotonic()
        while self.step < self._recipe.steps:
            loss = self._learn(mixture.batches(self.step))
            self.step += 1
            if time.monotonic() - saved > _CHECKPOINT_SECONDS or self.step == self._recipe.steps:
                self.save()
                saved = time.monotonic()
            yield loss

    def save(self) -> None:
        state = {
            "recipe": asdict(self._recipe),
            "step": self.step,
            "network": self._network.state_dict(),
            "optimisers": [optimiser.state_dict() for optimiser in self._optimisers],
        }
        partial = self._out / f"{_CHECKPOINT}.partial"
        torch.save(state, partial)
        partial.replace(self._out / _CHECKPOINT)
        self._network.save(self._out)

    def _resume(self) -> None:
        state = torch.load(self._out / _CHECKPOINT, map_location=self._device)
        if changed := [
            key for key, value in asdict(self._recipe).items() if state["recipe"][key] != value
        ]:
            raise OtherRunError(
                f"{self._out} holds a run with other settings ({', '.join(changed)}). "
                "Repeat its command to resume it, or choose another folder."
            )
        self.step = state["step"]
        self._network.load_state_dict(state["network"])
        for optimiser, kept in zip(self._optimisers, state["optimisers"], strict=True):
            optimiser.load_state_dict(kept)

    def _arrays(self, drawn: Drawn) -> Arrays:
        page = drawn.example.page
        if drawn.with_bert:
            return vars(page) | {"vectors": self._cache.vectors(page)}
        return vars(page) | {"vectors": np.zeros((len(page.lines), BERT_WIDTH), np.float32)}

    def _learn(self, batches: list[list[Drawn]]) -> float:
        arrays = [list(map(self._arrays, batch)) for batch in batches]
        # Seeded after the encoder has loaded, which draws random numbers of its own.
        torch.manual_seed(self._recipe.seed * 1_000_003 + self.step)
        total = 0.0
        for batch, pages in zip(batches, arrays, strict=True):
            inputs = [disturbed(network_input(page, self._network.config)) for page in pages]
            token_scores, page_scores = self._network(Tokens.padded(inputs, self._device))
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
