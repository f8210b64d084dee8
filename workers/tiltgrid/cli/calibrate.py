"""`tiltgrid calibrate`."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from tiltgrid.document.errors import InputError

if TYPE_CHECKING:
    from tiltgrid.document.part import Part
    from tiltgrid.training.labels import Labelled


def calibrate(
    labels: Annotated[
        list[Path], Argument(exists=True, dir_okay=False, help="Label files not trained on.")
    ],
    weights: Annotated[
        Path,
        Option(exists=True, file_okay=False, help="The weights, whose config.json is changed."),
    ],
    given_text: Annotated[bool, Option(help="Use a record's `text` in place of OCR.")] = False,
) -> None:
    """Fit confidences to how often values are right. Prints, as JSON, a cross-validation."""
    from rich.console import Console
    from rich.progress import track

    from tiltgrid.models.local import LocalScorer
    from tiltgrid.models.weights import ModelConfig
    from tiltgrid.settings import Settings
    from tiltgrid.training import calibration, seen
    from tiltgrid.training.evaluation import parts_of
    from tiltgrid.training.labels import read_labels

    console, limits = Console(stderr=True), Settings.load().limits
    documents = [document for path in labels for document in read_labels(path)]
    seen.refuse_seen(weights, documents)

    def readable() -> Iterator[tuple["Labelled", Sequence["Part"]]]:
        for document in track(documents, "Scoring", console=console, transient=True):
            try:
                yield document, parts_of(document, limits, given_text=given_text)
            except InputError as error:
                console.print(f"Left out {document.source}: {error}", markup=False)

    curves, report = calibration.calibrate(readable(), LocalScorer(weights))
    replace(ModelConfig.load(weights), calibration=curves).save(weights)
    print(json.dumps(report))
