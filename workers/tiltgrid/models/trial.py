"""Loads and runs new weights before any job depends on them."""

import subprocess
import sys
from pathlib import Path

import numpy as np

from tiltgrid.document.errors import UnavailableError
from tiltgrid.models import archive
from tiltgrid.models.scorer import Scorer
from tiltgrid.models.triton import PROBE, TritonScorer
from tiltgrid.models.weights import NETWORK_FILE, ModelConfig, WeightsError

_SECONDS = 240
_UNAVAILABLE = 75


def try_out(data: bytes, triton_url: str | None, environment: dict[str, str]) -> None:
    """Where the workers will run them, and from a process that may crash."""
    command = [sys.executable, "-P", "-m", __name__, triton_url or ""]
    try:
        done = subprocess.run(
            command, input=data, capture_output=True, env=environment, timeout=_SECONDS, check=False
        )
    except subprocess.TimeoutExpired as error:
        raise UnavailableError(f"The weights did not load in {_SECONDS} s") from error
    cause = done.stdout.decode(errors="replace").strip()[:300] or "loading them crashed"
    if done.returncode == _UNAVAILABLE:
        raise UnavailableError(cause)
    if done.returncode:
        raise WeightsError(f"These weights cannot be used: {cause}")


def _run(data: bytes, triton_url: str) -> None:
    from tiltgrid.models.local import LocalScorer

    with archive.unpacked(data) as weights:
        _check_tensors(weights)
        scorer: Scorer = (
            TritonScorer(triton_url, _SECONDS / 2, data) if triton_url else LocalScorer(weights)
        )
    (scores,) = scorer.score([PROBE])
    if not all(np.isfinite(array).all() for array in vars(scores).values()):
        raise WeightsError("their scores are not numbers")


def _check_tensors(weights: Path) -> None:
    """Without building the network, which wrong settings could make larger than Triton's memory."""
    import torch
    from safetensors.torch import load_file

    from tiltgrid.models.bertgrid.network import Network

    with torch.device("meta"):
        wanted = Network(ModelConfig.load(weights)).state_dict()
    found = load_file(weights / NETWORK_FILE)
    if {n: t.shape for n, t in wanted.items()} != {n: t.shape for n, t in found.items()}:
        raise WeightsError("their tensors do not fit this version's network")
    if not all(tensor.isfinite().all() for tensor in found.values()):
        raise WeightsError("their tensors hold values that are not numbers")


if __name__ == "__main__":
    try:
        _run(sys.stdin.buffer.read(), sys.argv[1])
    except Exception as error:
        print(error)
        sys.exit(_UNAVAILABLE if isinstance(error, UnavailableError) else 1)
