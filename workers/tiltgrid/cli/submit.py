"""tiltgrid submit"""

from contextlib import closing
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from tiltgrid.cli import inputs, results
from tiltgrid.cli.formats import Format, FormatOption
from tiltgrid.cli.status import print_jobs
from tiltgrid.document.result import failed

if TYPE_CHECKING:
    from tiltgrid.client import Client

Wait = Annotated[bool, typer.Option("--wait", help="Print the results, as `extract` does.")]


def submit(paths: inputs.Paths, wait: Wait = False, form: FormatOption = Format.TABLE) -> None:
    """Queue files at the service, and print their jobs."""
    from tiltgrid.client import Client

    files = inputs.files(paths)
    with closing(Client.from_environment()) as client:
        if wait:
            submit_and_wait(client, files, form)
            return
        jobs: list[dict[str, Any]] = []
        try:
            for path in files:
                jobs.append(_sent(client, path))
        finally:
            if jobs:  # Also after an outage, so that what was accepted is known.
                print_jobs(jobs, form)
    if not all(job["id"] for job in jobs):
        raise typer.Exit(1)


def submit_and_wait(client: "Client", files: list[Path], form: Format) -> None:
    jobs = [_sent(client, path) for path in files]
    ended = (
        client.result(job["id"]) if job["id"] else failed(job["source"], **job["error"])
        for job in jobs
    )
    results.show(ended, form)


def _sent(client: "Client", path: Path) -> dict[str, Any]:
    """The job, which has no id if the file was not accepted."""
    from tiltgrid.client import RefusedError

    try:
        with path.open("rb") as file:
            # A pipe could not be sent a second time.
            content = file if file.seekable() else BytesIO(file.read())
            return client.submit(content, inputs.source(path))
    except (OSError, RefusedError) as error:
        if isinstance(error, RefusedError) and error.code != "file_too_large":
            raise
        cause = inputs.failure(path, error)["error"]
        return {"id": None, "status": "failed", "source": inputs.source(path), "error": cause}
