"""`tiltgrid train`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from tiltgrid.models.weights import SHIPPED, Input


def train(
    out: Annotated[Path, Option(file_okay=False, help="Folder for the weights and checkpoint.")],
    labels: Annotated[
        list[Path] | None, Argument(exists=True, dir_okay=False, help="Label files (JSON lines).")
    ] = None,
    steps: Annotated[int, Option(min=1, help="Each step sees 12 pages.")] = 2000,
    real_share: Annotated[float, Option(min=0, max=1, help="Share of labelled pages.")] = 0.3,
    bert_share: Annotated[float, Option(min=0, max=1, help="Share of pages given BERT.")] = 0.7,
    encoded: Annotated[int, Option(min=1, help="Generated documents given BERT.")] = 2000,
    learning_rate: Annotated[float, Option(min=0)] = 0.003,
    seed: Annotated[int, Option(min=0)] = 0,
    start: Annotated[
        str | None, Option(metavar="FOLDER", help="Weights to start from, or `shipped`.")
    ] = None,
    input: Annotated[Input, Option(help="What the grid is painted with.")] = "c+bertgrid",
    adapters: Annotated[
        Path | None, Option(exists=True, file_okay=False, help="A folder that `pretrain` wrote.")
    ] = None,
    name: Annotated[str, Option(help="The model's name in results.")] = "bertgrid-custom",
    given_text: Annotated[bool, Option(help="Use a record's `text` in place of OCR.")] = False,
    cache: Annotated[
        Path | None, Option(file_okay=False, help="Keeps OCR and BERT output. Default: OUT/cache.")
    ] = None,
) -> None:
    """Train BERTgrid, on a GPU if there is one. Run the same command again to resume."""
    from rich.console import Console

    from tiltgrid.training import run
    from tiltgrid.training.recipe import Recipe

    recipe = Recipe(
        steps=steps,
        learning_rate=learning_rate,
        seed=seed,
        bert_share=bert_share,
        encoded=encoded,
        real_share=real_share,
        labels=tuple(str(path.resolve()) for path in labels or ()),
        given_text=given_text,
        start=start and str((SHIPPED if start == "shipped" else Path(start)).resolve()),
        input=input,
        adapters=str(adapters.resolve()) if adapters else None,
        name=name,
    )
    run.train(recipe, out, cache or out / "cache", Console(stderr=True))
