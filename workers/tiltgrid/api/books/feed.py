"""/v1/feed, and the ERP's answers to its events."""

import asyncio
import time
from typing import Annotated, Self
from uuid import UUID

from fastapi import Query, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import Field, model_validator

from tiltgrid.api.books import models, views
from tiltgrid.api.books.common import Cursor, Erp, routes
from tiltgrid.api.context import Given
from tiltgrid.api.problems import AsciiJson
from tiltgrid.api.requests import Strict
from tiltgrid.erp import acknowledgements, feed

router = routes()

_POLL_SECONDS = 0.25


class Acknowledgement(Strict):
    """With neither key, it says only that the event has been dealt with."""

    erp_id: Annotated[str, Field(min_length=1, max_length=500)] | None = None
    refusal: Annotated[str, Field(min_length=1, max_length=10_000)] | None = None

    @model_validator(mode="after")
    def _one_answer(self) -> Self:
        if self.erp_id and self.refusal:
            raise ValueError("give `erp_id` or `refusal`, not both")
        return self


@router.get("/feed", response_model=models.Feed)
async def read_feed(
    context: Given,
    _: Erp,
    after: Cursor = "",
    limit: Annotated[int, Query(ge=1, le=1000)] = 100,
    wait: Annotated[float, Query(ge=0, le=60, description="Seconds, if there is no event")] = 0,
    pending: Annotated[bool, Query(description="Leave out acknowledged events")] = False,
) -> Response:
    deadline = time.monotonic() + wait
    question = (context.backends.database, int(after or 0), limit, pending)
    while True:
        events, position = await run_in_threadpool(feed.read, *question)
        if events or time.monotonic() >= deadline:
            return await run_in_threadpool(AsciiJson, {"events": events, "next": str(position)})
        await asyncio.sleep(_POLL_SECONDS)


@router.post("/events/{event_id}/ack")
def acknowledge(context: Given, erp: Erp, event_id: UUID, body: Acknowledgement) -> models.Answer:
    """The same answer may be sent again. A refusal returns the bill to review."""
    with context.backends.database.transaction() as session:
        answer = (erp.name, body.erp_id, body.refusal)
        return views.answer(acknowledgements.acknowledge(session, event_id, *answer))
