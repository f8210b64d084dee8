"""`tiltgrid pretrain`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from tiltgrid.cli import inputs


def pretrain(
    paths: inputs.Paths,
    out: Annotated[Path, Option(file_okay=False, help="Folder for the adapters and checkpoint.")],
    steps: Annotated[int, Option(min=1, help="Each step sees 4 pages.")] = 1000,
    seed: Annotated[int, Option(min=0)] = 0,
    cache: Annotated[
        Path | None, Option(file_okay=False, help="Keeps OCR output. Default: OUT/cache.")
    ] = None,
) -> None:
    """Adapt BERT to unlabelled documents, for `train --adapters`. Run it again to resume."""
    from rich.console import Console

    from tiltgrid.training import run

    files = inputs.files(paths)
    run.pretrain(files, out, cache or out / "cache", Console(stderr=True), steps=steps, seed=seed)
