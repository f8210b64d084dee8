"""`tiltgrid evaluate`."""

import json
import os
from functools import cache
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from tiltgrid.cli import asking
from tiltgrid.document.request import Engine


def evaluate(
    labels: Annotated[Path, Argument(exists=True, dir_okay=False, help="A label file.")],
    weights: Annotated[
        Path | None, Option(exists=True, file_okay=False, help="A folder that `train` wrote.")
    ] = None,
    schema: asking.SchemaOption = None,
    engine: asking.EngineOption = None,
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

    from tiltgrid.extraction.isolated import Recipe
    from tiltgrid.extraction.requested import Networks
    from tiltgrid.settings import Settings
    from tiltgrid.training.evaluation import evaluated
    from tiltgrid.training.labels import read_labels
    from tiltgrid.training.scoring import Scores

    settings, request = Settings.load(), asking.request_of(engine, schema, None)
    is_tilt = request.engine is Engine.TILT
    recipe = Recipe(
        limits=settings.limits,
        weights=settings.weights if is_tilt else weights or settings.weights,
        tilt_weights=weights or settings.tilt_weights if is_tilt else settings.tilt_weights,
    )
    networks = Networks(cache(recipe.scorer), cache(recipe.answerer), settings.second_opinion)
    documents = read_labels(labels, request.schema)
    labelled = track(documents, "Scoring", console=Console(stderr=True), transient=True)
    scores = Scores(exact=exact, schema=request.schema)
    with (results or Path(os.devnull)).open("w") as file:
        for result in evaluated(
            labelled, request, networks, scores, settings.limits, given_text=given_text
        ):
            print(json.dumps(result), file=file)
    print(*(scores.misses if misses else ()), json.dumps(scores.summary()), sep="\n")
