"""/v1/batches"""

from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, Depends, Response

from tiltgrid.api import bodies, problems
from tiltgrid.api.context import Caller, Given, allowed
from tiltgrid.api.endings import Wait
from tiltgrid.api.models import AcceptedBatch, BatchStatus
from tiltgrid.api.requests import IdempotencyKey, NewBatch
from tiltgrid.jobs import batches
from tiltgrid.jobs.admission import Sender

router = APIRouter(prefix="/v1/batches", responses=problems.RESPONSES)


@router.post("", status_code=202, openapi_extra=bodies.openapi(NewBatch))
def submit_batch(
    context: Given,
    caller: Annotated[Caller, Depends(allowed("ingest"))],
    body: Annotated[NewBatch, Depends(bodies.json_of(NewBatch, most=8_000_000))],
    response: Response,
    idempotency_key: IdempotencyKey = None,
) -> AcceptedBatch:
    """Queue many objects. Each must stay in its place until its job has ended."""
    items = [(item.target(), item.labels(body.lane)) for item in body.items]
    sender = Sender(caller.id, idempotency_key)
    batch = batches.accept(context.backends, context.settings, sender, items)
    response.headers["Location"] = f"{router.prefix}/{batch.id}"
    with context.backends.database.transaction() as session:
        status = BatchStatus.read(session, batch.id)
        return AcceptedBatch(**dict(status), job_ids=batches.job_ids(session, batch.id))


@router.get("/{batch_id}")
async def get_batch(
    context: Given,
    caller: Annotated[Caller, Depends(allowed("ingest", "read"))],
    batch_id: UUID,
    wait: Wait = 0,
) -> BatchStatus:
    owner = caller.owner_unless("read")
    return await context.endings.wait(
        batch_id, wait, lambda s: BatchStatus.read(s, batch_id, owner), lambda batch: batch.ended
    )
