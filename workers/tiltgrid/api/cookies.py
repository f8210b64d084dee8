"""The session cookie, and what keeps other sites from using it."""

import hmac

from fastapi import Request, Response
from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from tiltgrid.document.errors import ForbiddenError
from tiltgrid.jobs import sessions

NAME = "tiltgrid_session"
_PATH = "/v1"


class ForgeryError(ForbiddenError):
    code = "csrf_failed"


def give(request: Request, response: Response, token: str) -> None:
    # Behind a proxy that ends TLS, only the browser's Origin tells of it.
    secure = request.headers.get("origin", str(request.url)).startswith("https:")
    response.set_cookie(
        NAME, token, sessions.SECONDS, path=_PATH, secure=secure, httponly=True, samesite="strict"
    )


def take_back(response: Response) -> None:
    response.delete_cookie(NAME, path=_PATH)


def csrf_token(token: str) -> str:
    return hmac.new(token.encode(), b"csrf", "sha256").hexdigest()


def refuse_forgery(request: Request, token: str) -> None:
    # SameSite counts another port or subdomain as the same site.
    if request.headers.get("sec-fetch-site") in ("same-site", "cross-site"):
        raise ForgeryError("A session serves only tiltgrid's own page")
    sent = request.headers.get("x-csrf-token", "").encode()
    if request.method != "GET" and not hmac.compare_digest(sent, csrf_token(token).encode()):
        raise ForgeryError("X-CSRF-Token is missing, or is that of another session")


def uncached(app: ASGIApp) -> ASGIApp:
    """Middleware. Caches leave out answers to `Authorization`, but not those to a cookie."""

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        async def marked(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message)["Cache-Control"] = "no-store"
            await send(message)

        signed_in = scope["type"] == "http" and NAME in Request(scope).cookies
        await app(scope, receive, marked if signed_in else send)

    return serve
