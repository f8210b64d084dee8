"""tiltgrid status"""

from contextlib import closing
from typing import Annotated, Any

import typer

from tiltgrid.cli.formats import Format, FormatOption, print_csv, print_jsonl, print_table
from tiltgrid.cli.results import described

_COLUMNS = ("id", "status", "attempts", "source", "problem")


def status(
    job_id: Annotated[str | None, typer.Argument(metavar="[ID]")] = None,
    limit: Annotated[int, typer.Option(min=1, max=1000, help="How many jobs to list.")] = 20,
    form: FormatOption = Format.TABLE,
) -> None:
    """Show one job, or the newest jobs."""
    from tiltgrid.client import Client

    with closing(Client.from_environment()) as client:
        print_jobs([client.job(job_id)] if job_id else client.newest(limit), form)


def print_jobs(jobs: list[dict[str, Any]], form: Format) -> None:
    if form is Format.JSONL:
        print_jsonl(jobs)
        return
    rows = (job | {"problem": described(job["error"] or job["delayed_by"])} for job in jobs)
    (print_csv if form is Format.CSV else print_table)(_COLUMNS, rows)
