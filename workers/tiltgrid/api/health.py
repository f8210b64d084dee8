"""/healthz, /readyz and /metrics. They need no API key and show nothing of any document."""

from fastapi import APIRouter, Response
from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from tiltgrid.api import problems
from tiltgrid.api.context import Given
from tiltgrid.api.metrics import Metrics
from tiltgrid.jobs import readiness

router = APIRouter()


@router.get("/healthz")
async def healthz() -> dict[str, str]:
    """The API's process answers."""
    return {"status": "ok"}


@router.get("/readyz", responses={503: {"model": dict[str, str]}})
def readyz(context: Given, response: Response) -> dict[str, str]:
    """For each server, `ok` or what is wrong with it."""
    faults = readiness.faults(readiness.checks(context.backends, context.triton))
    response.status_code = 503 if any(faults.values()) else 200
    return {name: str(fault or "ok") for name, fault in faults.items()}


@router.get("/metrics", response_class=PlainTextResponse, responses=problems.RESPONSES)
def metrics(context: Given) -> Response:
    """The queue, read from Postgres, so every API process gives the same figures."""
    with context.backends.database.transaction() as session:
        return Response(generate_latest(Metrics(session)), media_type=CONTENT_TYPE_LATEST)
