"""New weights and the live ones, scored on the same documents."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from tiltgrid.document.limits import Limits
from tiltgrid.extraction.pipeline import documents_in
from tiltgrid.jobs.deployments import LEAST_DOCUMENTS
from tiltgrid.models.local import LocalScorer
from tiltgrid.training import seen
from tiltgrid.training.evaluation import parts_of
from tiltgrid.training.labels import LabelError, Labelled
from tiltgrid.training.scoring import Scores

Summary = dict[str, Any]


def check_held_back(weights: Path, documents: Sequence[Labelled]) -> None:
    if len(documents) < LEAST_DOCUMENTS:
        raise LabelError(f"A comparison needs {LEAST_DOCUMENTS} held-back documents or more")
    seen.refuse_seen(weights, documents)


def summaries(
    rivals: Sequence[Path], documents: Iterable[Labelled], limits: Limits
) -> list[Summary]:
    """Each document is read once for all."""
    runs = [(LocalScorer(weights), Scores()) for weights in rivals]
    for document in documents:
        parts = parts_of(document, limits, given_text=False)
        for scorer, scores in runs:
            scores.add(document.record, documents_in(parts, scorer))
    return [scores.summary() for _, scores in runs]
