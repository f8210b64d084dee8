"""What routes are given: the settings, the servers and the caller."""

from dataclasses import dataclass
from typing import Annotated
from uuid import UUID

from fastapi import Depends, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from tiltgrid.document.errors import TiltgridError
from tiltgrid.jobs import keys
from tiltgrid.jobs.backends import Backends
from tiltgrid.models.triton import TritonScorer
from tiltgrid.settings import Settings


class UnauthorizedError(TiltgridError):
    code = "unauthorized"


@dataclass(frozen=True)
class Context:
    settings: Settings
    backends: Backends
    triton: TritonScorer | None


async def _context(request: Request) -> Context:
    context: Context = request.app.state.context
    return context


Given = Annotated[Context, Depends(_context)]
_Bearer = Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))]


def api_key_id(context: Given, bearer: _Bearer) -> UUID:
    if bearer is None:
        raise UnauthorizedError("Send an API key as `Authorization: Bearer KEY`")
    with context.backends.database.transaction() as session:
        if found := keys.find(session, bearer.credentials):
            return found
    raise UnauthorizedError("The API key is not valid")
