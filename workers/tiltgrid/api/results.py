"""The results of jobs, singly and many at once."""

from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, Depends, Query, Response
from starlette.concurrency import run_in_threadpool

from tiltgrid.api import problems
from tiltgrid.api.context import Given, allowed
from tiltgrid.api.endings import Wait
from tiltgrid.api.models import Result, ResultList
from tiltgrid.jobs import lookup
from tiltgrid.jobs.errors import NotFinishedError

router = APIRouter(dependencies=[Depends(allowed("read"))], responses=problems.RESPONSES)


@router.get("/v1/jobs/{job_id}/result", response_model=Result)
async def get_result(context: Given, job_id: UUID, wait: Wait = 0) -> Response:
    """The result of a job that has ended; 409 until then."""
    ended = await context.endings.wait(job_id, wait, lambda s: lookup.outcomes(s, [job_id]), bool)
    if not ended:
        raise NotFinishedError("The job has not ended yet")
    return await run_in_threadpool(problems.AsciiJson, ended[0])


@router.get("/v1/results", response_model=ResultList)
async def get_results(
    context: Given,
    ids: Annotated[list[UUID], Query(alias="id", min_length=1, max_length=100)],
    wait: Wait = 0,
) -> Response:
    """The jobs' results in the order of `id`, up to the first job that has not ended."""
    ended = await context.endings.wait(ids[0], wait, lambda s: lookup.outcomes(s, ids), bool)
    return await run_in_threadpool(problems.AsciiJson, {"results": ended})
