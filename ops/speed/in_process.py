"""The pairs that are timed by the CPU seconds of one process."""

import time
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

import torch
from transformers.modeling_outputs import BaseModelOutput

from ops.benchmark_reading import read_by_stock
from ops.speed import baselines
from ops.speed.samples import Row, Sample, Samples
from tiltgrid.document.page import Page
from tiltgrid.document.request import BILLS
from tiltgrid.document.schema import Question
from tiltgrid.extraction.asking.inputs import tilt_input
from tiltgrid.extraction.inputs import page_input
from tiltgrid.extraction.requested import Networks, documents_for
from tiltgrid.extraction.stages import WatchedAnswerer, WatchedScorer
from tiltgrid.models.local import LocalScorer
from tiltgrid.models.tilt.network import Asking, Tilt
from tiltgrid.models.tilt.places import places_of
from tiltgrid.models.tilt.stage import TiltStage
from tiltgrid.models.tilt.tensors import FIRST_TOKEN, NONE, TiltInput
from tiltgrid.models.tilt.weights import SHIPPED_TILT
from tiltgrid.reading.files import read
from tiltgrid.reading.tokens import tokenise

_SMALL = 2  # pages
_FEW = 5  # pages, for the slow baselines
_QUESTIONS = [
    Question(text)
    for text in (
        "Who issued this?",
        "To whom is it addressed?",
        "What is the issuer's address?",
        "What is the document's number?",
        "When was it issued?",
        "When is payment due?",
        "What is the total?",
        "How much is the tax?",
        "What is the telephone number?",
        "What is the order number?",
    )
]


def _seconds(work: Callable[..., object], *arguments: Any) -> float:
    start = time.process_time()
    work(*arguments)
    return time.process_time() - start


def _row(work: str, ours: float, baseline: float, count: int, target: str) -> Row:
    return (
        work,
        f"{ours / count:.3f} s",
        f"{baseline / count:.3f} s",
        f"{baseline / ours:.1f}x",
        target,
    )


def pages(samples: Samples) -> Iterator[Row]:
    def assembled(data: bytes) -> float:
        return _seconds(lambda: [baselines.encoded(lines) for lines in baselines.mined(data)])

    ours = Networks(cache(LocalScorer), cache(TiltStage))
    for kind, files, baseline, target in (
        ("scanned", samples.scanned, lambda data: read_by_stock(data)["seconds"], "2.5x"),
        ("digital", samples.digital, assembled, "4x"),
    ):
        for sample in files[:1]:  # which loads the models of both
            _staged(sample, ours, Counter()), baseline(sample.data)
        for size, is_small in ((f"1 or {_SMALL} pages", True), ("longer", False)):
            chosen = [sample for sample in files if (sample.pages <= _SMALL) == is_small]
            stages: Counter[str] = Counter()
            theirs = 0.0
            for sample in chosen:
                _staged(sample, ours, stages)
                theirs += baseline(sample.data)
            if count := sum(sample.pages for sample in chosen):
                work = f"{kind} page: {len(chosen)} files, {size}, {count} pages"
                yield _row(work, stages.total(), theirs, count, target)
                profile = (f"{stage} {1000 * s / count:.0f}" for stage, s in stages.items())
                yield "by stage, ms", ", ".join(profile), "", "", ""


def _staged(sample: Sample, networks: Networks, stages: Counter[str]) -> None:
    now = ["read", time.process_time()]

    def enter(stage: str) -> None:
        stages[now[0]] += time.process_time() - now[1]
        now[:] = stage, time.process_time()

    parts = list(read(sample.data, xml=False))
    enter("serialise")
    scorer, answerer = networks.scorer(), networks.answerer()
    watched = Networks(
        lambda: WatchedScorer(scorer, enter),
        lambda: WatchedAnswerer(answerer, lambda stage: enter(stage.replace("infer", "tilt"))),
    )
    documents_for(BILLS, parts, watched)
    enter("")


def _first_pages(samples: Samples) -> Iterator[tuple[Sample, Page]]:
    step = max(len(samples.digital) // _FEW, 1)
    for sample in samples.digital[::step][:_FEW]:
        yield sample, next(read(sample.data, xml=False)).pages[0]


def networks(samples: Samples) -> Iterator[Row]:
    scorer, grid, times = LocalScorer(), baselines.FullSizeGrid(), []

    def full_size(lines: list[tuple[str, list[int]]]) -> None:
        grid(*baselines.encoded(lines))

    for sample, page in _first_pages(samples):
        ours, theirs = (
            [page_input(*tokenise([page]), page.aspect)],
            next(baselines.mined(sample.data)),
        )
        if not times:
            scorer.score(ours), full_size(theirs)
        times.append((_seconds(scorer.score, ours), _seconds(full_size, theirs)))
    yield _row("BERT and grid network", *map(sum, zip(*times, strict=True)), len(times), "20x")


def tilt(samples: Samples) -> Iterator[Row]:
    stage, network, times = TiltStage(), Tilt.load(SHIPPED_TILT), []
    network.t5.merge_adapters()
    for _, page in _first_pages(samples):
        document = tilt_input([page], tokenise([page]))
        if not times:
            stage.answer(document, _QUESTIONS[:1])
        ours = _seconds(stage.answer, document, _QUESTIONS)
        replies = stage.answer(document, _QUESTIONS)
        asked = zip(_QUESTIONS, replies.paths.tolist(), replies.chances[:, NONE] > 0.5, strict=True)
        theirs = [_seconds(_generate, network, document, q, [] if no else p) for q, p, no in asked]
        times.append((ours, sum(theirs)))
    yield _row(
        "TILT, 10 questions on a page", *map(sum, zip(*times, strict=True)), len(times), "3x"
    )


@torch.inference_mode()
def _generate(network: Tilt, document: TiltInput, question: Question, path: list[int]) -> None:
    """`generate` has no pointer, so it is held to as many pieces as the answer has."""
    places = places_of(document, torch.device("cpu"), image=True)
    prompt = network.prompter.prompt([question], places, network.prompter.spelt(places.words))
    (reading,) = network.read([Asking(prompt, places, network.additions(places))])
    words = [places.words[slot - FIRST_TOKEN] for slot in path if slot >= FIRST_TOKEN]
    length = len(network.prompter.pieces([" ".join(words) or "None"])[0]) + 1
    network.t5.base.generate(
        encoder_outputs=BaseModelOutput(reading.vectors[None]),
        min_new_tokens=length,
        max_new_tokens=length,
    )
