"""What these routes share: their callers, cursors, and the bound on a body."""

from collections.abc import Callable, Coroutine
from typing import Annotated, Any

from fastapi import APIRouter, Depends, HTTPException, Query, Request, Response
from fastapi.routing import APIRoute

from tiltgrid.api import bodies
from tiltgrid.api.context import Caller, allowed

Clerk = Annotated[Caller, Depends(allowed("review"))]
Erp = Annotated[Caller, Depends(allowed("erp"))]
READERS = [Depends(allowed("read", "review", "erp"))]

CURSOR = "^[0-9]{0,18}$"
Cursor = Annotated[str, Query(pattern=CURSOR, description="`next` of the answer before")]

_JSON_MB = 5


def at_most(request: Request, megabytes: int) -> Request:
    def check(size: int) -> None:
        if size > megabytes * 10**6:
            raise HTTPException(413, f"This body may have {megabytes} MB")

    return bodies._limited(request, check)


class _BoundedRoute(APIRoute):
    """FastAPI reads a declared body whole, and before it looks at the API key."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def bounded(request: Request) -> Response:
            return await handle(at_most(request, _JSON_MB) if self.body_field else request)

        return bounded


def routes(**options: Any) -> APIRouter:
    return APIRouter(prefix="/v1", route_class=_BoundedRoute, **options)
