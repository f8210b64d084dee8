"""/healthz, /readyz and /metrics. They need no API key and show nothing of any document."""

from collections.abc import Callable

from fastapi import APIRouter, Response
from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, Gauge, generate_latest

from tiltgrid.api.context import Given
from tiltgrid.document.errors import TiltgridError
from tiltgrid.jobs import lookup

router = APIRouter()


@router.get("/healthz")
async def healthz() -> dict[str, str]:
    """The API's process answers."""
    return {"status": "ok"}


@router.get("/readyz", responses={503: {"model": dict[str, str]}})
def readyz(context: Given, response: Response) -> dict[str, str]:
    """For each server, `ok` or what is wrong with it."""
    backends = context.backends
    checks: dict[str, Callable[[], object]] = {
        "postgres": backends.database.check,
        "redis": backends.broker.waiting,
        "s3": backends.store.check,
    }
    if context.triton:
        checks["triton"] = context.triton.check
    states = dict.fromkeys(checks, "ok")
    for name, check in checks.items():
        try:
            check()
        except TiltgridError as error:
            states[name], response.status_code = str(error), 503
    return states


@router.get("/metrics", response_class=PlainTextResponse)
def metrics(context: Given) -> Response:
    """The queue, read from Postgres, so every API process gives the same figures."""
    registry = CollectorRegistry()
    jobs = Gauge("tiltgrid_jobs", "Unfinished jobs", ["status"], registry=registry)
    oldest = Gauge(
        "tiltgrid_oldest_job_seconds", "Their greatest age", ["status"], registry=registry
    )
    with context.backends.database.transaction() as session:
        for status in ("queued", "running"):
            count, age = lookup.backlog(session, status)
            jobs.labels(status).set(count)
            oldest.labels(status).set(age)
    return Response(generate_latest(registry), media_type=CONTENT_TYPE_LATEST)
