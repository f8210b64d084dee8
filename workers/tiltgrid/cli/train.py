"""`tiltgrid train`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Option

from tiltgrid.cli.asking import EngineOption, SchemaOption
from tiltgrid.document.request import Engine, engine_for
from tiltgrid.models.tilt.weights import SHIPPED_TILT
from tiltgrid.models.weights import SHIPPED, Input

_GRID, _TILT = "BERTgrid", "TILT"


class Part(StrEnum):
    SPATIAL_BIAS = "spatial-bias"
    IMAGE = "image"
    CASE = "case"
    SPATIAL = "spatial"
    AFFINE = "affine"


def train(
    out: Annotated[Path, Option(file_okay=False, help="Folder for the weights and checkpoint.")],
    labels: Annotated[
        list[Path] | None, Argument(exists=True, dir_okay=False, help="Label files (JSON lines).")
    ] = None,
    engine: EngineOption = None,
    schema: SchemaOption = None,
    start: Annotated[
        str | None,
        Option(metavar="FOLDER", help="Weights to start from, or `shipped`, as with --schema."),
    ] = None,
    steps: Annotated[
        int | None, Option(min=1, help="Each sees 12 pages, or 4 documents for TILT.")
    ] = None,
    real_share: Annotated[
        float | None, Option(min=0, max=1, help="Share of labelled pages.")
    ] = None,
    learning_rate: Annotated[float | None, Option(min=0)] = None,
    seed: Annotated[int, Option(min=0)] = 0,
    name: Annotated[str | None, Option(help="The model's name in results.")] = None,
    given_text: Annotated[bool, Option(help="Use a record's `text` in place of OCR.")] = False,
    cache: Annotated[
        Path | None, Option(file_okay=False, help="Keeps OCR and BERT output. Default: OUT/cache.")
    ] = None,
    input: Annotated[
        Input, Option(help="What the grid is painted with.", rich_help_panel=_GRID)
    ] = "c+bertgrid",
    bert_share: Annotated[
        float, Option(min=0, max=1, help="Share of pages given BERT.", rich_help_panel=_GRID)
    ] = 0.7,
    encoded: Annotated[
        int, Option(min=1, help="Generated documents given BERT.", rich_help_panel=_GRID)
    ] = 2000,
    adapters: Annotated[
        Path | None,
        Option(exists=True, file_okay=False, help="What `pretrain` wrote.", rich_help_panel=_GRID),
    ] = None,
    base: Annotated[
        str | None, Option(help="Another T5, by its name on the hub.", rich_help_panel=_TILT)
    ] = None,
    without: Annotated[
        list[Part] | None, Option(help="A part or augmentation to omit.", rich_help_panel=_TILT)
    ] = None,
    span_share: Annotated[
        float, Option(min=0, max=1, help="Share of span masking.", rich_help_panel=_TILT)
    ] = 0,
) -> None:
    """Train BERTgrid, or with --schema TILT. Run the same command again to resume."""
    from rich.console import Console

    if schema and engine is Engine.BERTGRID:
        raise BadParameter("only TILT learns a schema", param_hint="--engine")
    if schema and not labels:
        raise BadParameter("it needs a label file", param_hint="--schema")
    engine = engine_for(engine, schema)
    if engine is Engine.BERTGRID and (base or without or span_share):
        raise BadParameter("--base, --without and --span-share need `--engine tilt`")
    if start == "shipped" or (schema and not (start or base)):
        start = str(SHIPPED_TILT if engine is Engine.TILT else SHIPPED)
    start = start and str(Path(start).resolve())
    name = name or f"{engine}-custom"
    paths = tuple(str(path.resolve()) for path in labels or ())
    # A few of a user's own documents call for a short and gentle run that sees mostly them.
    usual_steps, usual_share, usual_rate = (500, 0.85, 0.0015) if schema else (2000, 0.3, 0.003)
    steps = steps or usual_steps
    real_share = usual_share if real_share is None else real_share
    learning_rate = usual_rate if learning_rate is None else learning_rate
    places = (out, cache or out / "cache", Console(stderr=True))

    if engine is Engine.TILT:
        from tiltgrid.training.tilt import run as tilt
        from tiltgrid.training.tilt.recipe import TiltRecipe

        tilt_recipe = TiltRecipe(
            name=name,
            labels=paths,
            schema=str(schema.resolve()) if schema else None,
            given_text=given_text,
            start=start,
            base=base,
            without=tuple(sorted(map(str, without or ()))),
            steps=steps,
            learning_rate=learning_rate,
            seed=seed,
            real_share=real_share,
            span_share=span_share,
        )
        tilt.train(tilt_recipe, *places)
        return

    from tiltgrid.training import run
    from tiltgrid.training.recipe import Recipe

    recipe = Recipe(
        steps=steps,
        learning_rate=learning_rate,
        seed=seed,
        bert_share=bert_share,
        encoded=encoded,
        real_share=real_share,
        labels=paths,
        given_text=given_text,
        start=start,
        input=input,
        adapters=str(adapters.resolve()) if adapters else None,
        name=name,
    )
    run.train(recipe, *places)
