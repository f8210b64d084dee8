"""Errors as RFC 9457 problems. One that has no base class listed here reveals nothing."""

import json
from collections.abc import Mapping
from http import HTTPStatus
from typing import Any

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel
from starlette.exceptions import HTTPException

from tiltgrid.api.context import UnauthorizedError
from tiltgrid.document.errors import (
    ConflictError,
    ForbiddenError,
    InputError,
    InvalidError,
    NotFoundError,
    TiltgridError,
    UnavailableError,
)
from tiltgrid.jobs import errors
from tiltgrid.reading.errors import FileTooLargeError

_STATUSES: dict[type[TiltgridError], tuple[int, dict[str, str]]] = {
    UnauthorizedError: (401, {"WWW-Authenticate": "Bearer"}),
    ForbiddenError: (403, {}),
    NotFoundError: (404, {}),
    ConflictError: (409, {}),
    FileTooLargeError: (413, {}),
    InvalidError: (422, {}),
    InputError: (422, {}),
    errors.QueueFullError: (429, {"Retry-After": "10"}),
    UnavailableError: (503, {"Retry-After": "2"}),
}


class Problem(BaseModel):
    title: str
    status: int
    code: str
    detail: str


class AsciiJson(Response):
    """Escaped JSON, which carries even text that UTF-8 cannot."""

    media_type = "application/json"

    def render(self, content: Any) -> bytes:
        return json.dumps(content).encode()


def _problem(
    status: int, code: str, detail: str, headers: Mapping[str, str] | None = None
) -> Response:
    body = Problem(title=HTTPStatus(status).phrase, status=status, code=code, detail=detail)
    return AsciiJson(dict(body), status, headers, "application/problem+json")


async def _named(_: Request, error: TiltgridError) -> Response:
    status, headers = next(_STATUSES[kind] for kind in type(error).mro() if kind in _STATUSES)
    return _problem(status, error.code, str(error), headers)


async def _invalid(_: Request, error: RequestValidationError) -> Response:
    faults = error.errors()[:20]
    detail = "; ".join(f"{'.'.join(map(str, f['loc'])) or 'body'}: {f['msg']}" for f in faults)
    for kind in ("job", "batch", "key"):
        if any(fault["loc"] == ("path", f"{kind}_id") for fault in faults):
            return _problem(404, f"unknown_{kind}", f"That is not the id of a {kind}")
    return _problem(422, "invalid_request", detail)


async def _http(_: Request, error: HTTPException) -> Response:
    code = HTTPStatus(error.status_code).phrase.lower().replace(" ", "_")
    return _problem(error.status_code, code, error.detail, error.headers)


async def _unexpected(_: Request, __: Exception) -> Response:
    return _problem(500, TiltgridError.code, "The server's log says where this arose")


HANDLERS: dict[Any, Any] = dict.fromkeys(_STATUSES, _named) | {
    RequestValidationError: _invalid,
    HTTPException: _http,
    Exception: _unexpected,
}
RESPONSES: dict[int | str, dict[str, Any]] = {
    "default": {
        "description": "A problem",
        "content": {"application/problem+json": {"schema": Problem.model_json_schema()}},
    }
}
