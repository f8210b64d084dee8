"""/v1/jobs"""

from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, Depends, Query, Response

from tiltgrid.api import bodies, problems
from tiltgrid.api.context import Admin, Caller, Given, allowed
from tiltgrid.api.endings import Wait
from tiltgrid.api.listing import Listing, cursor_after
from tiltgrid.api.models import JobList, JobStatus
from tiltgrid.api.requests import IdempotencyKey, ObjectReference
from tiltgrid.jobs import controls, erasure, lookup
from tiltgrid.jobs.intake import Intake, Sender

router = APIRouter(prefix="/v1/jobs", responses=problems.RESPONSES)

_Controller = Annotated[Caller, Depends(allowed("ingest", "review"))]


@router.post("", status_code=202, openapi_extra=bodies.openapi(ObjectReference, or_form=True))
def submit_job(
    context: Given,
    caller: Annotated[Caller, Depends(allowed("ingest"))],
    body: Annotated[bodies.Upload | ObjectReference, Depends(bodies.submitted)],
    response: Response,
    idempotency_key: IdempotencyKey = None,
) -> JobStatus:
    """Queue a file. The same request with the same Idempotency-Key gives the same job."""
    intake, sender = Intake(context.backends, context.settings), Sender(caller.id, idempotency_key)
    if isinstance(body, bodies.Upload):
        job = intake.upload(sender, body.source, body.file, body.labels)
    else:
        job = intake.refer(sender, body.target(), body.labels(body.lane))
    response.headers["Location"] = f"{router.prefix}/{job.id}"
    return JobStatus.of(job)


@router.get("", dependencies=[Depends(allowed("read"))])
def list_jobs(context: Given, listing: Annotated[Listing, Query()]) -> JobList:
    """The newest jobs that pass all filters."""
    with context.backends.database.transaction() as session:
        jobs = lookup.newest(session, listing.limit + 1, listing.filter())
    page = jobs[: listing.limit]
    more = cursor_after(page[-1]) if len(jobs) > len(page) else None
    return JobList(jobs=[JobStatus.of(job) for job in page], next=more)


@router.get("/{job_id}")
async def get_job(
    context: Given,
    caller: Annotated[Caller, Depends(allowed("ingest", "read"))],
    job_id: UUID,
    wait: Wait = 0,
) -> JobStatus:
    owner = caller.owner_unless("read")
    job = await context.endings.wait(
        job_id, wait, lambda session: lookup.job(session, job_id, owner), lambda job: job.ended
    )
    return JobStatus.of(job)


@router.post("/{job_id}/cancel")
def cancel_job(context: Given, caller: _Controller, job_id: UUID) -> JobStatus:
    """Stop a job that is queued or running."""
    with context.backends.database.transaction() as session:
        lookup.job(session, job_id, caller.owner_unless("review"))
        return JobStatus.of(controls.cancel(session, job_id, caller.name))


@router.post("/{job_id}/retry", status_code=202)
def retry_job(context: Given, caller: _Controller, job_id: UUID) -> JobStatus:
    """Queue a job again that has failed or was cancelled."""
    with context.backends.database.transaction() as session:
        lookup.job(session, job_id, caller.owner_unless("review"))
        return JobStatus.of(controls.retry(session, job_id, caller.name))


@router.post("/{job_id}/reprocess", status_code=202)
def reprocess_job(
    context: Given, caller: Annotated[Caller, Depends(allowed("review"))], job_id: UUID
) -> JobStatus:
    """Read a succeeded job's file again with today's model. Earlier revisions are kept."""
    with context.backends.database.transaction() as session:
        return JobStatus.of(controls.reprocess(session, job_id, caller.name))


@router.delete("/{job_id}", status_code=204)
def delete_job(context: Given, _: Admin, job_id: UUID, force: bool = False) -> None:
    """Erase a job, its original and its values. `force`: even if the ERP has yet to take them."""
    erasure.erase(context.backends, job_id, force=force)
