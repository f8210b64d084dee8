"""/v1/jobs"""

from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, Depends, Header, Query, Response

from tiltgrid.api import bodies, problems
from tiltgrid.api.context import Caller, Given, allowed
from tiltgrid.api.models import JobList, JobStatus, Result
from tiltgrid.jobs import lookup
from tiltgrid.jobs.intake import Intake, Sender

router = APIRouter(
    prefix="/v1/jobs",
    dependencies=[Depends(allowed("ingest", "read"))],
    responses=problems.RESPONSES,
)


@router.post("", status_code=202, openapi_extra=bodies.OPENAPI)
def submit_job(
    context: Given,
    caller: Annotated[Caller, Depends(allowed("ingest"))],
    body: Annotated[bodies.Upload | bodies.ObjectReference, Depends(bodies.submitted)],
    response: Response,
    idempotency_key: Annotated[str | None, Header(min_length=1, max_length=255)] = None,
) -> JobStatus:
    """Queue a file. The same request with the same Idempotency-Key gives the same job."""
    intake, sender = Intake(context.backends, context.settings), Sender(caller.id, idempotency_key)
    if isinstance(body, bodies.Upload):
        job = intake.upload(sender, body.source, body.file)
    else:
        job = intake.refer(sender, body.bucket, body.key)
    response.headers["Location"] = f"{router.prefix}/{job.id}"
    return JobStatus.of(job)


@router.get("")
def list_jobs(context: Given, limit: Annotated[int, Query(ge=1, le=1000)] = 20) -> JobList:
    """The newest jobs."""
    with context.backends.database.transaction() as session:
        return JobList(jobs=[JobStatus.of(job) for job in lookup.newest(session, limit)])


@router.get("/{job_id}")
def get_job(context: Given, job_id: UUID) -> JobStatus:
    with context.backends.database.transaction() as session:
        return JobStatus.of(lookup.job(session, job_id))


@router.get("/{job_id}/result", response_model=Result)
def get_result(context: Given, job_id: UUID) -> Response:
    """The result of a job that has succeeded or failed; 409 until then."""
    with context.backends.database.transaction() as session:
        return problems.AsciiJson(lookup.outcome(session, job_id))
