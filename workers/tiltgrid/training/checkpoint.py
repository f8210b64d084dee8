"""A run's state on disk, so that the same command carries on where it was stopped."""

import time
from collections.abc import Mapping, Sequence
from pathlib import Path

import torch
from torch import nn
from torch.optim import Optimizer

from tiltgrid.document.errors import InputError

_SECONDS = 60


class OtherRunError(InputError):
    code = "other_run"


class Checkpoint:
    def __init__(
        self, out: Path, recipe: Mapping[str, object], parts: Sequence[nn.Module | Optimizer]
    ) -> None:
        self._path, self._recipe, self._parts = out / "checkpoint.pt", recipe, parts
        self._saved = time.monotonic()

    @property
    def is_due(self) -> bool:
        return time.monotonic() - self._saved > _SECONDS

    def resume(self) -> int:
        """Restores the parts, and returns the steps already done."""
        if not self._path.exists():
            return 0
        state = torch.load(self._path, map_location="cpu")
        if changed := [k for k, value in self._recipe.items() if state["recipe"].get(k) != value]:
            raise OtherRunError(
                f"{self._path.parent} holds a run with other settings ({', '.join(changed)}). "
                "Repeat its command to resume it, or choose another folder."
            )
        for part, kept in zip(self._parts, state["parts"], strict=True):
            part.load_state_dict(kept)
        return int(state["step"])

    def save(self, step: int) -> None:
        parts = [part.state_dict() for part in self._parts]
        partial = self._path.with_suffix(".partial")
        partial.parent.mkdir(parents=True, exist_ok=True)
        torch.save({"recipe": self._recipe, "step": step, "parts": parts}, partial)
        partial.replace(self._path)
        self._saved = time.monotonic()
