import json
import subprocess
import sys
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import pytest

from tiltgrid.client import Client, RefusedError, records
from tiltgrid.folders import SCHEMAS


@pytest.mark.parametrize(
    ("record", "schema"),
    [
        (records.Job, "JobStatus"),
        (records.Batch, "BatchStatus"),
        (records.Queue, "QueueStatus"),
        *((getattr(records, name), name) for name in ("AcceptedBatch", "CreatedKey", "Event")),
        *((getattr(records, name), name) for name in ("Result", "Document", "Cell")),
    ],
)
def test_the_records_have_the_keys_that_the_api_publishes(record, schema):
    published = json.loads((SCHEMAS / "openapi.json").read_text())["components"]["schemas"]
    assert record.__annotations__.keys() == published[schema]["properties"].keys()


def test_the_client_imports_nothing_heavy():
    script = "import sys, tiltgrid.client; print(*sys.modules)"
    imported = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "httpx" in imported
    assert not {"torch", "numpy", "pydantic", "sqlalchemy"} & set(imported)


@contextmanager
def answering(*statuses):
    """A client, and the idempotency key and body of each request that it makes."""
    left, seen = iter(statuses), []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))
            seen.append((self.headers["Idempotency-Key"], b"the bill" in body))
            self.send_response(next(left))
            self.send_header("Retry-After", "1")
            self.end_headers()
            self.wfile.write(b'{"id": "7", "code": "queue_full", "detail": "full"}')

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever).start()
        try:
            with Client(f"http://127.0.0.1:{server.server_port}", "key") as client:
                yield client, seen
        finally:
            server.shutdown()


def test_a_full_queue_and_an_outage_are_waited_out_with_the_same_request():
    with answering(429, 503, 202) as (client, seen):
        assert client.submit(b"the bill", "a.pdf")["id"] == "7"
    assert seen == [(seen[0][0], True)] * 3


def test_patience_ends():
    with answering(429) as (client, _):
        client.patience = 0
        with pytest.raises(RefusedError, match="full"):
            client.submit(b"the bill", "a.pdf")
