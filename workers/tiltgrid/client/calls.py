"""One method for each thing that the API does."""

import json
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from io import BytesIO
from typing import Any, BinaryIO, Unpack, cast
from urllib.parse import quote
from uuid import uuid4

from tiltgrid.client import records
from tiltgrid.client.connection import Connection
from tiltgrid.client.records import Item, Job, Result
from tiltgrid.terms import Lane, Scope

_POLL_SECONDS = 25  # Below the idle timeout of common proxies.
_RESULTS_AT_ONCE = 100


class Client(Connection):
    """Each submission gets an idempotency key, so a repeated request never makes a second job."""

    def submit(
        self,
        file: BinaryIO | bytes,
        source: str,
        idempotency_key: str | None = None,
        *,
        lane: Lane = "interactive",
        reference: str | None = None,
        metadata: Mapping[str, Any] | None = None,
        engine: str | None = None,
        schema: str | None = None,
        questions: Sequence[str] = (),
    ) -> Job:
        if isinstance(file, bytes):
            file = BytesIO(file)
        elif not file.seekable():  # A pipe could not be sent a second time.
            file = BytesIO(file.read())
        form = _given(
            source=source,
            lane=lane,
            reference=reference,
            metadata=metadata and json.dumps(metadata),
            engine=engine,
            schema=schema,
            questions=list(questions),
        )
        files = {"file": ("file", file)}
        return cast(Job, self._submit("/v1/jobs", idempotency_key, files=files, data=form))

    def submit_object(
        self, item: Item, idempotency_key: str | None = None, *, lane: Lane = "interactive"
    ) -> Job:
        return cast(Job, self._submit("/v1/jobs", idempotency_key, json={**item, "lane": lane}))

    def submit_batch(
        self, items: Iterable[Item], idempotency_key: str | None = None, *, lane: Lane = "bulk"
    ) -> records.AcceptedBatch:
        body = {"items": list(items), "lane": lane}
        return cast(records.AcceptedBatch, self._submit("/v1/batches", idempotency_key, json=body))

    def job(self, job_id: str, wait: float = 0) -> Job:
        """With `wait`, as soon as it has ended, or after that many seconds, 60 at most."""
        return cast(Job, self.call("GET", _path("jobs", job_id), params={"wait": wait}))

    def batch(self, batch_id: str, wait: float = 0) -> records.Batch:
        path = _path("batches", batch_id)
        return cast(records.Batch, self.call("GET", path, params={"wait": wait}))

    def jobs(self, page_size: int = 100, **only: Unpack[records.Filter]) -> Iterator[Job]:
        """Newest first, page after page."""
        params = _given(limit=page_size, **only)
        while True:
            page = self.call("GET", "/v1/jobs", params=params)
            yield from page["jobs"]
            if not page["next"]:
                return
            params["cursor"] = page["next"]

    def queue(self) -> records.Queue:
        return cast(records.Queue, self.call("GET", "/v1/queue"))

    def result(self, job_id: str) -> Result:
        """Waits until the job has ended."""
        return next(self.results([job_id]))

    def results(self, job_ids: Sequence[str]) -> Iterator[Result]:
        """In the order of `job_ids`, each once it has ended."""
        done = 0
        while asked := list(job_ids[done : done + _RESULTS_AT_ONCE]):
            params = {"id": asked, "wait": _POLL_SECONDS}
            ended = self.call("GET", "/v1/results", params=params)["results"]
            yield from ended
            done += len(ended)
            if len(asked) - len(ended) > 10:
                time.sleep(0.2)  # So that the next call brings many.

    def cancel(self, job_id: str) -> Job:
        return cast(Job, self.call("POST", f"{_path('jobs', job_id)}/cancel"))

    def retry(self, job_id: str) -> Job:
        return cast(Job, self.call("POST", f"{_path('jobs', job_id)}/retry"))

    def reprocess(self, job_id: str) -> Job:
        return cast(Job, self.call("POST", f"{_path('jobs', job_id)}/reprocess"))

    def delete(self, job_id: str, *, force: bool = False) -> None:
        self.call("DELETE", _path("jobs", job_id), params={"force": force})

    def put_schema(self, name: str, source: bytes) -> records.Schema:
        """`source` is the content of a schema file."""
        return cast(records.Schema, self.call("PUT", _path("schemas", name), content=source))

    def get_schema(self, name: str) -> records.Schema:
        return cast(records.Schema, self.call("GET", _path("schemas", name)))

    def list_schemas(self) -> list[records.Schema]:
        return list(self.call("GET", "/v1/schemas")["schemas"])

    def delete_schema(self, name: str) -> None:
        self.call("DELETE", _path("schemas", name))

    def create_key(self, name: str, scopes: Iterable[Scope]) -> records.CreatedKey:
        body = {"name": name, "scopes": list(scopes)}
        return cast(records.CreatedKey, self.call("POST", "/v1/keys", json=body))

    def list_keys(self) -> list[records.Key]:
        return list(self.call("GET", "/v1/keys")["keys"])

    def revoke_key(self, key_id: str) -> None:
        self.call("DELETE", _path("keys", key_id))

    def _submit(self, path: str, idempotency_key: str | None, **request: Any) -> dict[str, Any]:
        headers = {"Idempotency-Key": (idempotency_key or str(uuid4())).encode()}
        return self.call("POST", path, headers=headers, **request)


def _given(**values: Any) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value not in (None, {})}


def _path(resource: str, id_: str) -> str:
    return f"/v1/{resource}/{quote(id_, safe='')}"
