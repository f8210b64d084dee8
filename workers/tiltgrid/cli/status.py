"""tiltgrid status"""

import sys
import time
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

import typer

from tiltgrid.cli.formats import Format, FormatOption, print_csv, print_jsonl, print_table
from tiltgrid.cli.results import described
from tiltgrid.terms import UNFINISHED, Status

if TYPE_CHECKING:
    from tiltgrid.client import Client, Job
    from tiltgrid.client.records import Filter

_COLUMNS = ("id", "status", "attempts", "source", "problem")

Watch = Annotated[
    bool, typer.Option("--watch", help="Show changes, until the job or batch has ended.")
]


class _View(NamedTuple):
    jobs: list["Job"]
    counts: Mapping[Status, int]


def status(
    job_id: Annotated[str | None, typer.Argument(metavar="[ID]")] = None,
    limit: Annotated[int, typer.Option(min=1, help="How many jobs to list.")] = 20,
    only: Annotated[Status | None, typer.Option("--status")] = None,
    batch: Annotated[str | None, typer.Option(metavar="ID")] = None,
    reference: str | None = None,
    watch: Watch = False,
    form: FormatOption = Format.TABLE,
) -> None:
    """Show one job, or the newest jobs."""
    wanted: Filter = {"status": only, "batch_id": batch, "reference": reference}
    with connected() as client:
        views = _of_job(client, job_id) if job_id else _of_list(client, limit, wanted)
        if not watch:
            _print_view(next(views), form)
        elif form is Format.TABLE and sys.stdout.isatty():
            for view in views:
                print("\x1b[2J\x1b[H", end="")  # Clears the screen.
                _print_view(view, form)
        elif form is Format.TABLE:
            for jobs in _changes(views):
                print_jobs(jobs, form)
        else:
            print_jobs((job for jobs in _changes(views) for job in jobs), form)


def connected() -> "Client":
    # httpx would import its own command line, which takes a fifth of the time that ours runs.
    sys.modules.setdefault("httpx._main", None)  # type: ignore[arg-type]
    from tiltgrid.client import Client

    return Client.from_environment()


def print_jobs(jobs: Iterable[Mapping[str, Any]], form: Format) -> None:
    if form is Format.JSONL:
        print_jsonl(jobs)
        return
    rows = ({**job, "problem": described(job["error"] or job["delayed_by"])} for job in jobs)
    (print_csv if form is Format.CSV else print_table)(_COLUMNS, rows)


def _of_job(client: "Client", job_id: str) -> Iterator[_View]:
    job = client.job(job_id)
    yield _View([job], {})
    while job["status"] in UNFINISHED:
        job = client.job(job_id, wait=1)
        yield _View([job], {})


def _of_list(client: "Client", limit: int, wanted: "Filter") -> Iterator[_View]:
    batch_id = wanted["batch_id"]
    while True:
        # First, so that the last jobs shown are no older than the batch's end.
        counts = (client.batch(batch_id) if batch_id else client.queue())["counts"]
        yield _View(list(islice(client.jobs(min(limit, 1000), **wanted), limit)), counts)
        if batch_id and not any(counts[name] for name in UNFINISHED):
            return
        time.sleep(1)


def _changes(views: Iterable[_View]) -> Iterator[list["Job"]]:
    before: list[Job] = []
    for view in views:
        if changed := [job for job in view.jobs if job not in before]:
            yield changed
            sys.stdout.flush()
        before = view.jobs


def _print_view(view: _View, form: Format) -> None:
    print_jobs(view.jobs, form)
    if form is not Format.TABLE:
        return
    print()
    if view.counts:
        print(", ".join(f"{count} {name}" for name, count in view.counts.items()))
        return
    (job,) = view.jobs
    print_table(("at", "event", "code", "by"), job["history"])
    times = [f"{stage} {seconds:.2f} s" for stage, seconds in job["timings"].items()]
    print(", ".join([*times, *([f"now: {job['stage']}"] if job["stage"] else [])]))
