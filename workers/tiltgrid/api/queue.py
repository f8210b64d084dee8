"""/v1/queue"""

from fastapi import APIRouter, Depends

from tiltgrid.api import problems
from tiltgrid.api.context import Given, allowed
from tiltgrid.api.models import QueueStatus
from tiltgrid.jobs import overview

router = APIRouter(dependencies=[Depends(allowed("read"))], responses=problems.RESPONSES)


@router.get("/v1/queue")
def get_queue(context: Given) -> QueueStatus:
    with context.backends.database.transaction() as session:
        return QueueStatus(
            counts=overview.counts(session),
            oldest_queued_seconds=overview.oldest_seconds(session, "queued"),
            ended_by_minute=list(overview.throughput(session).values()),
        )
