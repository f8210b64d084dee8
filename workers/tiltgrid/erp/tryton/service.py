"""All that a connector asks of tiltgrid."""

from typing import Any

import httpx

from tiltgrid.client.connection import Connection, RefusedError
from tiltgrid.document.errors import UnavailableError

Event = dict[str, Any]

# Another connector was quicker, or the bill has been erased.
_SETTLED = ("already_acknowledged", "unknown_event")
_FAILING = ("internal_error", "bad_answer")


class Service(Connection):
    def pending(self, wait: float) -> list[Event]:
        """The oldest events that nobody has acknowledged. So no cursor has to be kept."""
        question = {"pending": True, "limit": 20, "wait": wait}
        return list(self._ask("GET", "/v1/feed", params=question)["events"])

    def acknowledge(self, event: Event, answer: dict[str, str]) -> None:
        try:
            self._ask("POST", f"/v1/events/{event['event_id']}/ack", json=answer)
        except RefusedError as error:
            if error.code not in _SETTLED:
                raise

    def original(self, event: Event) -> bytes | None:
        """None once the file has been deleted."""
        try:
            answer = self._http.get(f"/v1/documents/{event['document_id']}/original")
            return None if answer.status_code == 404 else answer.raise_for_status().content
        except httpx.HTTPError as error:
            raise UnavailableError(f"No original from tiltgrid ({type(error).__name__})") from error

    def replace_master_data(self, kind: str, records: list[dict[str, Any]]) -> None:
        self._ask("PUT", f"/v1/master-data/{kind}", json=records)

    def _ask(self, method: str, path: str, **request: Any) -> dict[str, Any]:
        try:
            return self._send(method, path, **request)
        except RefusedError as error:
            if error.code in _FAILING:
                raise UnavailableError(str(error)) from error
            raise
