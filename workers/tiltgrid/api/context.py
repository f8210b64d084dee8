"""What routes are given: the settings, the servers and the caller."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated

from fastapi import Depends, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from tiltgrid.api import cookies
from tiltgrid.api.endings import Endings
from tiltgrid.document.errors import TiltgridError
from tiltgrid.jobs import keys, sessions
from tiltgrid.jobs.backends import Backends
from tiltgrid.jobs.keys import Caller as Caller
from tiltgrid.models.triton import TritonScorer
from tiltgrid.settings import Settings
from tiltgrid.terms import Scope


class UnauthorizedError(TiltgridError):
    code = "unauthorized"


@dataclass(frozen=True)
class Context:
    settings: Settings
    backends: Backends
    triton: TritonScorer | None

    @cached_property
    def endings(self) -> Endings:
        return Endings(self.backends.database)


async def _context(request: Request) -> Context:
    context: Context = request.app.state.context
    return context


Given = Annotated[Context, Depends(_context)]
_Bearer = Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))]


def key_holder(context: Given, bearer: _Bearer) -> Caller:
    if bearer is None:
        raise UnauthorizedError("Send an API key as `Authorization: Bearer KEY`")
    with context.backends.database.transaction() as session:
        if found := keys.find(session, bearer.credentials):
            return found
    raise UnauthorizedError("The API key is not valid")


def signed_in(context: Given, request: Request) -> Caller:
    token = request.cookies.get(cookies.NAME)
    if token and (key_id := sessions.key_of(context.backends.broker, token)):
        cookies.refuse_forgery(request, token)
        with context.backends.database.transaction() as session:
            if found := keys.get(session, key_id):
                return found
    raise UnauthorizedError("There is no session, or it has ended. Sign in")


def identified(context: Given, bearer: _Bearer, request: Request) -> Caller:
    if bearer is None and cookies.NAME in request.cookies:
        return signed_in(context, request)
    return key_holder(context, bearer)


def allowed(*scopes: Scope) -> Callable[[Caller], Awaitable[Caller]]:
    """For `Depends`: the caller, whose key must have one of `scopes`, or `admin`."""

    async def check(caller: Annotated[Caller, Depends(identified)]) -> Caller:
        caller.require(*scopes)
        return caller

    return check


Admin = Annotated[Caller, Depends(allowed("admin"))]
