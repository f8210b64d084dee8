"""The training loop. It writes its state as it goes, and carries on from there when run again."""

import time
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path

import torch

from tiltgrid.document.errors import InputError
from tiltgrid.models.bertgrid.network import Network, Tokens
from tiltgrid.models.bertgrid.stages import network_input
from tiltgrid.training.augmentation import disturbed
from tiltgrid.training.cache import Cache
from tiltgrid.training.examples import Example
from tiltgrid.training.losses import page_losses
from tiltgrid.training.mixture import PAGES_A_STEP, Mixture
from tiltgrid.training.optimiser import optimisers

_CHECKPOINT = "checkpoint.pt"
_CHECKPOINT_SECONDS = 60
_WARM_UP = 40


class OtherRunError(InputError):
    code = "other_run"


@dataclass(frozen=True, kw_only=True)
class Recipe:
    steps: int
    learning_rate: float
    seed: int
    generated: int
    real_share: float
    labels: tuple[str, ...]
    given_text: bool
    start: str | None  # weights to start from
    name: str

    def rate_at(self, step: int) -> float:
        """Up, level, then down to nothing over the last 60% of the run."""
        return self.learning_rate * min((step + 1) / _WARM_UP, 1, (1 - step / self.steps) / 0.6)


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

    def _learn(self, batches: list[list[Example]]) -> float:
        arrays = [
            [vars(e.page) | {"vectors": self._cache.vectors(e.page)} for e in batch]
            for batch in batches
        ]
        # Seeded after the encoder has loaded, which draws random numbers of its own.
        torch.manual_seed(self._recipe.seed * 1_000_003 + self.step)
        total = 0.0
        for batch, pages in zip(batches, arrays, strict=True):
            inputs = [disturbed(network_input(page, self._network.config)) for page in pages]
            token_scores, page_scores = self._network(Tokens.padded(inputs, self._device))
            loss = page_losses(token_scores, page_scores, batch).sum() / PAGES_A_STEP
            torch.autograd.backward(loss)
            total += loss.item()
        torch.nn.utils.clip_grad_norm_(self._network.parameters(), 1.0)
        for optimiser in self._optimisers:
            for group in optimiser.param_groups:
                group["lr"] = self._recipe.rate_at(self.step)
            optimiser.step()
            optimiser.zero_grad()
        return total
