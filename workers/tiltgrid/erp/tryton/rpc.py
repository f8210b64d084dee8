"""Tryton's JSON-RPC. It tells a refusal, which is final, from an outage, which is not."""

import base64
import json
from collections.abc import Mapping, Sequence
from datetime import date
from decimal import Decimal
from typing import Any
from urllib.parse import quote

import httpx

from tiltgrid.document.errors import TiltgridError, UnavailableError
from tiltgrid.erp.tryton.settings import TrytonSettings
from tiltgrid.proxies import may_use_proxy

Record = dict[str, Any]
Domain = Sequence[Any]


class RefusalError(TiltgridError):
    """Tryton cannot take this bill as it is. The message is for the clerk."""

    code = "erp_refusal"


class OvertakenError(TiltgridError):
    """Someone else changed a record after it was read, so nothing was written."""

    code = "overtaken"


class AccessError(TiltgridError):
    code = "tryton_access"


class Tryton:
    def __init__(self, settings: TrytonSettings) -> None:
        self.settings = settings
        self._url = f"{str(settings.url).rstrip('/')}/{quote(settings.database, safe='')}/rpc/"
        self._http = httpx.Client(timeout=settings.seconds, trust_env=may_use_proxy(self._url))
        self._session: str | None = None
        # The company whose defaults calls get.
        self.company: int | None = None

    def close(self) -> None:
        self._http.close()

    def call(self, method: str, *params: Any, unchanged: Mapping[str, Record] | None = None) -> Any:
        """With `unchanged`, by model, it fails if such a record was written since it was read."""
        stamps = {f"{model},{r['id']}": r["_timestamp"] for model, r in (unchanged or {}).items()}
        context = {"_timestamp": stamps} | ({"company": self.company} if self.company else {})
        request = f"model.{method}", [*params, context]
        answer = self._post(*request) if self._session else None
        if answer is None or answer.status_code == 401:
            self._log_in()
            answer = self._post(*request)
        return _result(answer)

    def search(self, model: str, domain: Domain, *fields: str) -> list[Record]:
        """In the order of their making."""
        order = [("id", "ASC")]
        return list(self.call(f"{model}.search_read", domain, 0, None, order, fields or ["id"]))

    def _log_in(self) -> None:
        self._session, user = None, self.settings.user
        password = {"password": self.settings.password.get_secret_value()}
        answer = self._post("common.db.login", [user, password])
        if answer.status_code in (401, 403):
            raise AccessError("Tryton refuses TILTGRID_TRYTON_USER or TILTGRID_TRYTON_PASSWORD")
        user_id, token, *_ = _result(answer)
        self._session = base64.b64encode(f"{user}:{user_id}:{token}".encode()).decode()

    def _post(self, method: str, params: list[Any]) -> httpx.Response:
        body = json.dumps({"id": 1, "method": method, "params": params}, default=_encoded)
        headers = {"Content-Type": "application/json"}
        headers |= {"Authorization": f"Session {self._session}"} if self._session else {}
        try:
            return self._http.post(self._url, content=body, headers=headers)
        except httpx.RequestError as error:
            raise UnavailableError(f"No answer from Tryton ({type(error).__name__})") from error


def _result(answer: httpx.Response) -> Any:
    if answer.status_code == 413:
        raise RefusalError("Tryton takes nothing of this size.")
    try:
        body = dict(answer.raise_for_status().json(object_hook=_decoded))
    except (httpx.HTTPStatusError, ValueError, TypeError) as error:
        hint = ": check its URL and database" if answer.status_code < 429 else ""
        raise UnavailableError(f"Tryton answered {answer.status_code}{hint}") from error
    match body:
        case {"result": result}:
            return result
        case {"error": ["ConcurrencyException", *_]}:
            raise OvertakenError
        case {"error": ["UserError", [message, *_]] | ["UserWarning", [_, message, *_]]}:
            raise RefusalError(f"Tryton says: {message}")
    # Such as a lost database connection. Its text may quote the bill, so it is not logged.
    raise UnavailableError("Tryton failed; its own log says why")


def _encoded(value: object) -> Record:
    match value:
        case Decimal():
            return {"__class__": "Decimal", "decimal": f"{value:f}"}
        case date():
            return {"__class__": "date", "year": value.year, "month": value.month, "day": value.day}
        case bytes():
            return {"__class__": "bytes", "base64": base64.b64encode(value).decode()}
    raise TypeError(type(value).__name__)


def _decoded(value: Record) -> Any:
    match value.get("__class__"):
        case "Decimal":
            return Decimal(value["decimal"])
        case "date":
            return date(value["year"], value["month"], value["day"])
        case "bytes":
            return base64.b64decode(value["base64"])
    return value
