"""`tiltgrid evaluate`."""

import json
import os
from pathlib import Path
from typing import Annotated

from typer import Argument, Option


def evaluate(
    labels: Annotated[Path, Argument(exists=True, dir_okay=False, help="A label file.")],
    weights: Annotated[
        Path | None, Option(exists=True, file_okay=False, help="A folder that `train` wrote.")
    ] = None,
    given_text: Annotated[bool, Option(help="Use a record's `text` in place of OCR.")] = False,
    exact: Annotated[bool, Option(help="Names and addresses must match to the letter.")] = False,
    misses: Annotated[bool, Option(help="List each wrong header field.")] = False,
    results: Annotated[
        Path | None, Option(dir_okay=False, help="Also write the results here, as JSON lines.")
    ] = None,
) -> None:
    """Score the model on labelled documents. The last line printed is the summary as JSON."""
    from rich.console import Console
    from rich.progress import track

    from tiltgrid.models.local import LocalScorer
    from tiltgrid.models.weights import SHIPPED
    from tiltgrid.settings import Settings
    from tiltgrid.training.evaluation import evaluated
    from tiltgrid.training.labels import read_labels
    from tiltgrid.training.scoring import Scores

    settings = Settings.load()
    labelled = track(read_labels(labels), "Scoring", console=Console(stderr=True), transient=True)
    scorer, scores = LocalScorer(weights or settings.weights or SHIPPED), Scores(exact=exact)
    with (results or Path(os.devnull)).open("w") as file:
        for result in evaluated(labelled, scorer, scores, settings.limits, given_text=given_text):
            print(json.dumps(result), file=file)
    print(*(scores.misses if misses else ()), json.dumps(scores.summary()), sep="\n")
