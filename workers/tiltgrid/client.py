"""A client of the HTTP API."""

import os
import time
from typing import Any, BinaryIO, Self
from urllib.parse import quote
from uuid import uuid4

import httpx

from tiltgrid.document.errors import TiltgridError, UnavailableError
from tiltgrid.document.result import Result
from tiltgrid.home import CLIENT_FILE, home_folder, read_json

Job = dict[str, Any]

_OUTAGE_SECONDS = 120
_NO_STACK = "start `tiltgrid serve`, or set TILTGRID_URL and TILTGRID_API_KEY"


class RefusedError(TiltgridError):
    """The service's answer to a request that it will not carry out."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code


class Client:
    def __init__(self, url: str, api_key: str) -> None:
        if not (api_key.isascii() and api_key.isprintable()):
            raise TiltgridError("The API key holds characters that no key has")
        try:
            self._http = httpx.Client(
                base_url=url,
                headers={"Authorization": f"Bearer {api_key}"},
                timeout=60,
                # No proxy from the environment can reach this machine's loopback.
                trust_env=httpx.URL(url).host not in ("127.0.0.1", "localhost", "::1"),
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

    def submit(self, file: BinaryIO, source: str, idempotency_key: str | None = None) -> Job:
        return self._call(
            "POST",
            "/v1/jobs",
            files={"file": ("file", file)},
            data={"source": source},
            headers={"Idempotency-Key": idempotency_key or str(uuid4())},
        )

    def job(self, job_id: str) -> Job:
        return self._call("GET", _path(job_id))

    def newest(self, limit: int) -> list[Job]:
        return list(self._call("GET", "/v1/jobs", params={"limit": limit})["jobs"])

    def result(self, job_id: str) -> Result:
        """Waits until the job has ended."""
        pause = 0.05
        while self.job(job_id)["status"] in ("queued", "running"):
            time.sleep(pause)
            pause = min(pause * 1.3, 1)
        return self._call("GET", f"{_path(job_id)}/result")

    def close(self) -> None:
        self._http.close()

    def _call(self, method: str, path: str, **request: Any) -> dict[str, Any]:
        """Once the service has answered, a restart of it or of its servers is waited out."""
        deadline = time.monotonic() + _OUTAGE_SECONDS
        while True:
            try:
                return self._send(method, path, **request)
            except UnavailableError:
                if not self._reached or time.monotonic() > deadline:
                    raise
                time.sleep(1)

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
        if response.is_success and body:
            self._reached = True
            return body
        message = body.get("detail", f"{where} answered {response.status_code}, not as tiltgrid")
        if response.status_code in (502, 503, 504):
            raise UnavailableError(message)
        raise RefusedError(body.get("code", "bad_answer"), message)


def _path(job_id: str) -> str:
    return f"/v1/jobs/{quote(job_id, safe='')}"
