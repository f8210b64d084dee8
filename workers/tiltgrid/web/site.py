"""Serves the page's files. They hold no data, so they need no key."""

from importlib.resources import files
from pathlib import Path
from typing import Any

from fastapi import APIRouter, FastAPI, Response
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles

from tiltgrid.document.fields import HEADER_FIELDS, TABLES

STATIC = Path(__file__).parent / "static"

_POLICY = (
    "default-src 'none'",
    *(f"{kind}-src 'self'" for kind in ("script", "style", "font", "connect")),
    "img-src 'self' blob:",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    # With no policy allowed, no string can ever become markup.
    "require-trusted-types-for 'script'",
    "trusted-types 'none'",
)
_HEADERS = {
    "Content-Security-Policy": "; ".join(_POLICY),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",  # An upgrade must not leave old and new modules side by side.
}

_router = APIRouter(include_in_schema=False)


class _Files(StaticFiles):
    def file_response(self, *arguments: Any, **options: Any) -> Response:
        response = super().file_response(*arguments, **options)
        response.headers.update(_HEADERS)
        return response


@_router.get("/")
def index() -> Response:
    return FileResponse(STATIC / "index.html", headers=_HEADERS)


@_router.get("/web/kinds.json")
def kinds() -> dict[str, Any]:
    return {"fields": HEADER_FIELDS, **TABLES}


def mount(app: FastAPI) -> None:
    app.include_router(_router)
    app.mount("/web/fonts", _Files(directory=str(files("font_roboto") / "files")))
    app.mount("/web", _Files(directory=STATIC))
