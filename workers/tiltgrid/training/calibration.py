"""Calibrating a model on labelled documents that it was not trained on."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from tiltgrid.document.part import Part
from tiltgrid.extraction.pipeline import documents_in
from tiltgrid.models.bertgrid.tensors import CALIBRATED, PageInput, PageScores, pack_calibration
from tiltgrid.models.scorer import Scorer
from tiltgrid.training.labels import LabelError, Labelled
from tiltgrid.training.reliability import error_bound, fitted_curve, reliability
from tiltgrid.training.scoring import Outcome, Scores

FOLDS = 5

Curves = dict[str, list[float]]


class _Replay:
    """Scores each page once, and gives those scores again under any calibration."""

    def __init__(self, scorer: Scorer) -> None:
        self.model, self._scorer = scorer.model, scorer
        self.curves: Mapping[str, Sequence[float]] = {}
        self._scored: dict[bytes, PageScores] = {}

    def score(self, pages: Sequence[PageInput]) -> list[PageScores]:
        keys = [page.text.tobytes() + page.boxes.tobytes() for page in pages]
        if new := {k: page for k, page in zip(keys, pages, strict=True) if k not in self._scored}:
            self._scored |= zip(new, self._scorer.score(list(new.values())), strict=True)
        calibration = pack_calibration(self.curves)
        return [replace(self._scored[key], calibration=calibration) for key in keys]


@dataclass(frozen=True)
class _Judged:
    document: Labelled
    parts: Sequence[Part]
    outcomes: Sequence[Outcome]


def calibrate(
    documents: Iterable[tuple[Labelled, Sequence[Part]]], scorer: Scorer
) -> tuple[Curves, dict[str, Any]]:
    """The curves, and how they do on sellers that they were not fitted on."""
    replay, judged = _Replay(scorer), []
    for document, parts in documents:
        raw = Scores()
        raw.add(document.record, documents_in(parts, replay))
        judged.append(_Judged(document, parts, raw.outcomes))
    sellers = sorted({one.document.seller for one in judged if one.outcomes})
    if len(sellers) < FOLDS:
        raise LabelError(f"Calibration needs readable documents from {FOLDS} sellers or more")

    scores = Scores()
    for fold in range(FOLDS):
        held_back = set(sellers[fold::FOLDS])
        replay.curves = _fitted(one for one in judged if one.document.seller not in held_back)
        for one in judged:
            if one.document.seller in held_back:
                scores.add(one.document.record, documents_in(one.parts, replay))
    wrong = scores.summary()["approved_wrong"]
    return _fitted(judged), {
        "documents": len(judged),
        "sellers": len(sellers),
        "approved": scores.approved,
        "approved_wrong": wrong,
        "error_bound": round(error_bound(wrong, scores.approved), 3),
        "raw": reliability([outcome for one in judged for outcome in one.outcomes]),
        "calibrated": reliability(scores.outcomes),
    }


def _fitted(judged: Iterable[_Judged]) -> Curves:
    outcomes = [outcome for one in judged for outcome in one.outcomes]
    return {g: fitted_curve([o for o in outcomes if o.group == g]) for g in CALIBRATED}
