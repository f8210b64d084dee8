"""tiltgrid cancel, retry, reprocess and delete"""

from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated

import typer

from tiltgrid.cli.formats import Format, FormatOption, printable
from tiltgrid.cli.status import connected, print_jobs

if TYPE_CHECKING:
    from tiltgrid.client import Client, Job

Ids = Annotated[list[str], typer.Argument(metavar="ID...")]
Force = Annotated[bool, typer.Option("--force", help="Even if the ERP has yet to take a bill.")]


def cancel(ids: Ids, form: FormatOption = Format.TABLE) -> None:
    """Stop jobs that are queued or running."""
    _each(ids, form, lambda client, id_: client.cancel(id_))


def retry(ids: Ids, form: FormatOption = Format.TABLE) -> None:
    """Queue jobs again that have failed or were cancelled."""
    _each(ids, form, lambda client, id_: client.retry(id_))


def reprocess(ids: Ids, form: FormatOption = Format.TABLE) -> None:
    """Read succeeded jobs again with today's model. Earlier revisions are kept."""
    _each(ids, form, lambda client, id_: client.reprocess(id_))


def delete(ids: Ids, force: Force = False) -> None:
    """Erase jobs with their originals and values."""
    _each(ids, Format.TABLE, lambda client, id_: client.delete(id_, force=force))


def _each(ids: list[str], form: Format, change: Callable[["Client", str], "Job | None"]) -> None:
    """One job's refusal stops no other."""
    from tiltgrid.client import RefusedError

    answers = []
    with connected() as client:
        for id_ in ids:
            try:
                answers.append(change(client, id_))
            except RefusedError as error:
                typer.echo(printable(f"error: {id_}: {error}"), err=True)
    if jobs := [job for job in answers if job]:
        print_jobs(jobs, form)
    if len(answers) < len(ids):
        raise typer.Exit(1)
