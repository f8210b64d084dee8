"""Checks CUDA against the CPU, and measures pages a second against eager, one page at a time.

    python -m ops.check_gpu [--device cuda] [--pages 256]

The pages are generated. Exits with 1 if under 99% of the tokens get the CPU's classes, or under
95% of the questions its answers.
"""

import argparse
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from unittest.mock import patch

import numpy as np

from tiltgrid.document.schema import Question
from tiltgrid.extraction.asking.inputs import tilt_input
from tiltgrid.extraction.inputs import page_input
from tiltgrid.models.arrays import Arrays
from tiltgrid.models.bertgrid.stages import EncoderStage, GridStage
from tiltgrid.models.bertgrid.tensors import CLASSES
from tiltgrid.models.tilt.stage import TiltStage
from tiltgrid.models.tilt.tensors import pack
from tiltgrid.reading.tokens import tokenise
from tiltgrid.training.synth import generate

Stage = Callable[[Sequence[Arrays]], list[Arrays]]

_COMPARED = 8
_QUESTIONS = [Question(text) for text in ("Who is the seller?", "What is the total?", "When?")]


def bertgrid(device: str) -> Stage:
    encoder, grid = EncoderStage(device=device), GridStage(device=device)
    return lambda pages: grid([{**a, **b} for a, b in zip(pages, encoder(pages), strict=True)])


def run(stage: Stage, requests: Sequence[Arrays], batch: int) -> tuple[list[Arrays], float]:
    """The outputs, and the requests a second."""
    stage(requests[:batch])
    start = time.perf_counter()
    done = [one for n in range(0, len(requests), batch) for one in stage(requests[n : n + batch])]
    return done, len(requests) / (time.perf_counter() - start)


def same_classes(ours: Arrays, cpus: Arrays) -> np.ndarray:
    first, second = (one["token_scores"][:, : len(CLASSES)] > 0 for one in (ours, cpus))
    return (first == second).all(1)


def same_answers(ours: Arrays, cpus: Arrays) -> np.ndarray:
    return ours["chances"].argmax(1) == cpus["chances"].argmax(1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--device", default="cuda")
    parser.add_argument("--pages", type=int, default=256)
    options = parser.parse_args()
    pages = [generate(seed).pages[0] for seed in range(options.pages)]
    grids = [vars(page_input(*tokenise([page]), page.aspect)) for page in pages]
    asked = [pack(tilt_input([page], tokenise([page])), _QUESTIONS) for page in pages]

    passed = True
    for name, load, requests, batch, same, least in (
        ("BERTgrid", bertgrid, grids, 16, same_classes, 0.99),
        ("TILT", lambda device: TiltStage(device=device), asked, 8, same_answers, 0.95),
    ):
        found = {}
        for way, device, some, size in (
            ("cpu", "cpu", requests[:_COMPARED], 1),
            ("eager", options.device, requests, 1),
            ("served", options.device, requests, batch),
        ):
            plain = patch.dict("os.environ", TILTGRID_BFLOAT16="0", TILTGRID_INT8="0")
            with nullcontext() if way == "served" else plain:
                found[way] = run(load(device), some, size)
        agreeing = np.concatenate(list(map(same, found["served"][0], found["cpu"][0]))).mean()
        served, eager = found["served"][1], found["eager"][1]
        print(
            f"{name}: {agreeing:.1%} as on the CPU; {served:.1f} pages a second, "
            f"{served / eager:.1f} times eager in 32 bits (target 10)"
        )
        passed &= agreeing >= least
    sys.exit(not passed)


if __name__ == "__main__":
    main()
