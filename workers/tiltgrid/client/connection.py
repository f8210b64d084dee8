"""Reaching the service: its address and key, its refusals, and its outages."""

import os
import time
from typing import Any, Self

import httpx

from tiltgrid.document.errors import TiltgridError, UnavailableError
from tiltgrid.home import CLIENT_FILE, home_folder, read_json
from tiltgrid.proxies import may_use_proxy

_NO_STACK = "start `tiltgrid serve`, or set TILTGRID_URL and TILTGRID_API_KEY"


class RefusedError(TiltgridError):
    """The service's answer to a request that it will not carry out."""

    def __init__(self, code: str, message: str, retry_after: int | None = None) -> None:
        super().__init__(message)
        self.code, self.retry_after = code, retry_after


class Connection:
    patience: float = 120  # The seconds for which one call is repeated.

    def __init__(self, url: str, api_key: str) -> None:
        if not (api_key.isascii() and api_key.isprintable()):
            raise TiltgridError("The API key holds characters that no key has")
        try:
            self._http = httpx.Client(
                base_url=url,
                headers={"Authorization": f"Bearer {api_key}"},
                timeout=90,
                trust_env=may_use_proxy(url),
            )
        except httpx.InvalidURL as error:
            raise TiltgridError(f"The service's address is not a URL: {error}") from error
        self._reached = False

    @classmethod
    def from_environment(cls) -> Self:
        """TILTGRID_URL and TILTGRID_API_KEY, or else the stack in TILTGRID_HOME."""
        url = os.environ.get("TILTGRID_URL", "").strip().rstrip("/")
        api_key = os.environ.get("TILTGRID_API_KEY", "").strip()
        local = {} if url and api_key else read_json(home_folder() / CLIENT_FILE)
        if not (url or local):
            raise TiltgridError(f"No stack runs in {home_folder()}: {_NO_STACK}")
        url = url or local["url"]
        # The local key goes to no other service.
        if not api_key and url.replace("//localhost:", "//127.0.0.1:") != local.get("url"):
            raise TiltgridError("TILTGRID_URL is not the local stack, so set TILTGRID_API_KEY")
        return cls(url, api_key or local["api_key"])

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._http.close()

    def call(self, method: str, path: str, **request: Any) -> dict[str, Any]:
        """Waits out a full queue and, once the service has answered, a restart of any part."""
        deadline = time.monotonic() + self.patience
        while True:
            try:
                return self._send(method, path, **request)
            except (UnavailableError, RefusedError) as error:
                pause = error.retry_after if isinstance(error, RefusedError) else 1
                if not (pause and self._reached) or time.monotonic() + pause > deadline:
                    raise
                time.sleep(pause)

    def _send(self, method: str, path: str, **request: Any) -> dict[str, Any]:
        where = self._http.base_url.copy_with(userinfo=b"")
        try:
            response = self._http.request(method, path, **request)
        except httpx.TransportError as error:
            raise UnavailableError(f"No answer from {where} ({error}): {_NO_STACK}") from error
        try:
            body = dict(response.json())
        except (ValueError, TypeError):
            body = {}
        self._reached |= bool(body) or response.status_code == 204
        if (response.is_success and body) or response.status_code == 204:
            return body
        message = (
            body.get("detail")
            or f"{where} answered {response.status_code}: {body or 'not as tiltgrid'}"
        )
        if response.status_code in (502, 503, 504):
            raise UnavailableError(message)
        pause = response.headers.get("Retry-After", "")
        retry_after = int(pause) if response.status_code == 429 and pause.isdecimal() else None
        raise RefusedError(body.get("code", "bad_answer"), message, retry_after)
