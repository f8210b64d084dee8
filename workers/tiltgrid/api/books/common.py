"""What these routes share: their callers, cursors, originals, and the bound on a body."""

from collections.abc import Callable, Coroutine
from typing import Annotated, Any
from uuid import UUID

from fastapi import APIRouter, Depends, Query, Request, Response
from fastapi.routing import APIRoute

from tiltgrid.api.bodies import at_most
from tiltgrid.api.context import Caller, Context, allowed
from tiltgrid.document.errors import NotFoundError
from tiltgrid.jobs.store import OriginalMissingError

Clerk = Annotated[Caller, Depends(allowed("review"))]
Erp = Annotated[Caller, Depends(allowed("erp"))]
READERS = [Depends(allowed("read", "review", "erp"))]

CURSOR = "^[0-9]{0,18}$"
Cursor = Annotated[str, Query(pattern=CURSOR, description="`next` of the answer before")]

_JSON_BYTES = 5_000_000


class _BoundedRoute(APIRoute):
    """FastAPI reads a declared body whole, and before it looks at the API key."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def bounded(request: Request) -> Response:
            return await handle(at_most(request, _JSON_BYTES) if self.body_field else request)

        return bounded


def routes(**options: Any) -> APIRouter:
    return APIRouter(prefix="/v1", route_class=_BoundedRoute, **options)


def original(context: Context, job_id: UUID) -> bytes:
    try:
        return context.backends.store.get(job_id)
    except OriginalMissingError as error:
        raise NotFoundError(str(error)) from error
