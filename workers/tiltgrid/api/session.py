"""/v1/session: how the web page signs in."""

from typing import Annotated

from fastapi import APIRouter, Depends, Request, Response
from pydantic import BaseModel, Field

from tiltgrid.api import cookies, problems
from tiltgrid.api.context import Caller, Given, key_holder, signed_in
from tiltgrid.jobs import sessions

router = APIRouter(prefix="/v1/session", responses=problems.RESPONSES)


class Session(BaseModel):
    name: str
    scopes: list[str]
    csrf_token: str = Field(description="Send it as X-CSRF-Token with all but GET")


@router.post("", status_code=201)
def sign_in(
    context: Given,
    caller: Annotated[Caller, Depends(key_holder)],
    request: Request,
    response: Response,
) -> Session:
    """Set a cookie that stands in for the API key for twelve hours."""
    if earlier := request.cookies.get(cookies.NAME):
        sessions.end(context.backends.broker, earlier)
    token = sessions.start(context.backends.broker, caller.id)
    cookies.give(request, response, token)
    return _shown(caller, token)


@router.get("")
def get_session(caller: Annotated[Caller, Depends(signed_in)], request: Request) -> Session:
    """Whose the cookie is."""
    return _shown(caller, request.cookies[cookies.NAME])


@router.delete("", status_code=204, dependencies=[Depends(signed_in)])
def sign_out(context: Given, request: Request, response: Response) -> None:
    sessions.end(context.backends.broker, request.cookies[cookies.NAME])
    cookies.take_back(response)


def _shown(caller: Caller, token: str) -> Session:
    return Session(
        name=caller.name, scopes=sorted(caller.scopes), csrf_token=cookies.csrf_token(token)
    )
