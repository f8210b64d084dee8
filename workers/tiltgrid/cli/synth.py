"""`tiltgrid synth`."""

from pathlib import Path
from typing import Annotated

import typer


def synth(
    folder: Annotated[Path, typer.Argument(metavar="DIR", file_okay=False, help="Where to write.")],
    count: Annotated[int, typer.Option(min=1, help="How many documents.")] = 20,
    seed: Annotated[int, typer.Option(min=0, help="The first seed; the rest follow it.")] = 0,
    scans: Annotated[float, typer.Option(min=0, max=1, help="The share written as scans.")] = 0,
) -> None:
    """Write made-up invoices and receipts as PDFs, with their labels in DIR/labels.jsonl."""
    from rich.console import Console
    from rich.progress import track

    from tiltgrid.training.synth.folder import write_documents

    console = Console(stderr=True)
    seeds = range(seed, seed + count)
    progress = track(seeds, "Writing", console=console, disable=not console.is_terminal)
    try:
        labels = write_documents(folder, progress, scans)
    except OSError as error:
        raise typer.BadParameter(f"cannot write {error.filename}: {error.strerror}") from error
    typer.echo(f"Wrote {count} documents and {labels}")
