"""tiltgrid submit"""

import json
import sys
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import typer

from tiltgrid.cli import asking, inputs, results
from tiltgrid.cli.formats import Format, FormatOption
from tiltgrid.cli.status import connected, print_jobs
from tiltgrid.document.request import BILLS, Request, engine_for
from tiltgrid.document.result import failed
from tiltgrid.document.schema import Schema
from tiltgrid.terms import Lane

if TYPE_CHECKING:
    from tiltgrid.client import Client

T = TypeVar("T")

_FEW = 10

Wait = Annotated[bool, typer.Option("--wait", help="Print the results, as `extract` does.")]
LaneOption = Annotated[
    Lane | None, typer.Option(help=f"By default bulk for more than {_FEW} files.")
]
Reference = Annotated[str | None, typer.Option(help="Your own id, to find the jobs by.")]


def submit(
    paths: inputs.Paths,
    wait: Wait = False,
    form: FormatOption = Format.TABLE,
    lane: LaneOption = None,
    reference: Reference = None,
    schema: Annotated[str | None, typer.Option(help="The name of a stored schema.")] = None,
    engine: asking.EngineOption = None,
    questions: asking.QuestionsOption = None,
) -> None:
    """Queue files at the service, and print their jobs."""
    files = inputs.files(paths)
    with connected() as client:
        request = Request(
            engine=engine_for(engine, schema),
            schema=_stored(client, schema) if schema else None,
            questions=tuple(questions or ()),
        )
        asked = {"engine": engine, "schema": schema, "questions": request.questions}
        jobs = send(client, files, form, lane, reference=reference, **asked)
        if wait:
            show_results(client, jobs, form, request)
            return
    print_jobs(jobs, form)
    if not all(job["id"] for job in jobs):
        raise typer.Exit(1)


def _stored(client: "Client", name: str) -> Schema:
    from tiltgrid.document import schema_file

    definition = client.get_schema(name)["definition"]
    return schema_file.parse(json.dumps(definition, ensure_ascii=False).encode())


def send(
    client: "Client",
    files: list[Path],
    form: Format,
    lane: Lane | None = None,
    **labels: Any,
) -> list[Mapping[str, Any]]:
    """A job for each file. It has no id if the file was not accepted."""
    lane = lane or ("bulk" if len(files) > _FEW else "interactive")
    jobs = []
    try:
        for path in _tracked(files, len(files), "Sending"):
            jobs.append(_sent(client, path, lane=lane, **labels))
    except BaseException:
        if jobs:  # So that what was accepted is known.
            print_jobs(jobs, form)
        raise
    return jobs


def show_results(
    client: "Client", jobs: list[Mapping[str, Any]], form: Format, request: Request = BILLS
) -> None:
    ended = client.results([job["id"] for job in jobs if job["id"]])
    each = (
        dict(next(ended)) if job["id"] else failed(job["source"], **job["error"]) for job in jobs
    )
    # On a terminal the results themselves show the progress.
    results.show(
        each if sys.stdout.isatty() else _tracked(each, len(jobs), "Reading"), form, request
    )


def _sent(client: "Client", path: Path, **labels: Any) -> Mapping[str, Any]:
    from tiltgrid.client import RefusedError

    try:
        with path.open("rb") as file:
            return client.submit(file, inputs.source(path), **labels)
    except (OSError, RefusedError) as error:
        if isinstance(error, RefusedError) and error.code != "file_too_large":
            raise
        cause = inputs.failure(path, error)["error"]
        return {"id": None, "status": "failed", "source": inputs.source(path), "error": cause}


def _tracked(steps: Iterable[T], total: int, label: str) -> Iterator[T]:
    hidden = total == 1 or not sys.stderr.isatty()
    with typer.progressbar(
        steps, total, label, hidden=hidden, show_pos=True, file=sys.stderr
    ) as shown:
        yield from shown
