import io
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from uuid import UUID, uuid4

import pytest
from sqlalchemy import text

from tests.served import bill, einvoice, eventually, problem
from tiltgrid.api.models import Result

MULTIPART = {"Content-Type": "multipart/form-data; boundary=x"}


def test_an_upload_is_kept_untouched_and_gives_a_result(stack, backends):
    data = bill()
    answer = stack.post(data, "März.pdf")
    job = answer.json()
    assert (answer.status_code, job["status"]) == (202, "queued")
    assert stack.http.get(answer.headers["Location"]).json()["id"] == job["id"]
    result = Result(**stack.result(job["id"]))
    assert (result.source, result.error) == ("März.pdf", None)
    assert [document.pages for document in result.documents] == [(1,)]
    assert backends.store.get(UUID(job["id"])) == data


def test_a_result_is_409_until_the_job_has_ended(stack):
    with stack.frozen(stack.process("triton")):
        job_id = stack.submit(bill())
        stack.reaches(job_id, "running")
        assert problem(stack.http.get(f"/v1/jobs/{job_id}/result")) == (409, "not_finished")
        eventually(lambda: stack.job(job_id)["stage"] == "infer")
        assert 'tiltgrid_jobs{status="running"} 0' not in stack.http.get("/metrics").text
    job = stack.ended(job_id)
    assert list(job["timings"]) == ["wait", "fetch", "read", "infer", "decode", "store"]
    assert [event["event"] for event in job["history"]] == ["accepted", "claimed", "succeeded"]


@pytest.mark.parametrize("header", ["", "Bearer tg_wrong", "Basic dTpw", "Bearer \xfc"])
@pytest.mark.parametrize(
    ("method", "path"),
    [("POST", ""), ("GET", ""), ("GET", f"/{UUID(int=1)}"), ("GET", f"/{UUID(int=1)}/result")],
)
def test_jobs_need_a_key(stack, header, method, path):
    headers = {"Authorization": header.encode("latin-1")}
    answer = stack.http.request(method, f"/v1/jobs{path}", headers=headers)
    assert problem(answer) == (401, "unauthorized")


def test_keys_are_not_stored(stack, backends):
    with backends.database.transaction() as session:
        stored = session.scalar(text("SELECT api_keys::text FROM api_keys"))
    assert stack.state.api_key[3:] not in stored
    assert stack.state.api_key.encode().hex() not in stored


@pytest.mark.parametrize("path", [str(UUID(int=1)), f"{UUID(int=1)}/result", "no-id"])
def test_an_unknown_job_is_404(stack, path):
    assert problem(stack.http.get(f"/v1/jobs/{path}")) == (404, "unknown_job")


def test_one_idempotency_key_makes_one_job_even_when_sent_at_once(stack, backends):
    headers, data = {"Idempotency-Key": str(uuid4())}, bill()

    def originals():
        return len(list(backends.store.client.list_objects("tiltgrid", "originals/")))

    before = originals()
    with ThreadPoolExecutor(6) as pool:
        answers = list(pool.map(lambda _: stack.post(data, headers=headers), range(6)))
    assert {answer.status_code for answer in answers} == {202}
    assert len({answer.json()["id"] for answer in answers}) == 1
    assert originals() == before + 1
    assert problem(stack.post(bill("other"), headers=headers)) == (409, "idempotency_key_reused")


def test_an_upload_declared_too_large_is_refused_before_it_is_sent(stack):
    head = (
        f"POST /v1/jobs HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {stack.state.api_key}"
        f"\r\nContent-Type: {MULTIPART['Content-Type']}\r\nContent-Length: {10**10}\r\n\r\n"
    )
    with socket.create_connection(("127.0.0.1", stack.state.ports["api"]), 60) as connection:
        connection.sendall(head.encode())
        assert connection.recv(12) == b"HTTP/1.1 413"


def test_an_upload_of_undeclared_size_is_cut_off_at_the_limit(stack):
    head = b'--x\r\nContent-Disposition: form-data; name="file"; filename="a"\r\n\r\n'
    never_closed = iter([head, *[bytes(10**6)] * 6])
    answer = stack.http.post("/v1/jobs", content=never_closed, headers=MULTIPART)
    assert problem(answer) == (413, "file_too_large")


def test_the_size_limit_is_exact(stack):
    assert stack.post(bytes(5_000_000)).status_code == 202
    assert problem(stack.post(bytes(5_000_001))) == (413, "file_too_large")


def test_a_referenced_object_is_kept_although_its_owner_removes_it(stack, backends):
    data, key = bill(), "2026/Müller & Söhne+50%?#.pdf"
    backends.store.client.put_object("inbox", key, io.BytesIO(data), len(data))
    request = {
        "json": {"bucket": "inbox", "key": key},
        "headers": {"Idempotency-Key": key.encode()},
    }
    with stack.frozen(*stack.process("worker").children()):
        job_id = stack.http.post("/v1/jobs", **request).json()["id"]
        backends.store.client.remove_object("inbox", key)
    assert stack.http.post("/v1/jobs", **request).json()["id"] == job_id
    result = stack.result(job_id)
    assert (result["source"], len(result["documents"])) == (f"inbox/{key}", 1)


def test_a_referenced_object_past_the_limit_is_refused(stack, backends):
    backends.store.client.put_object("inbox", "large", io.BytesIO(bytes(6 * 10**6)), 6 * 10**6)
    answer = stack.http.post("/v1/jobs", json={"bucket": "inbox", "key": "large"})
    assert problem(answer) == (413, "file_too_large")


@pytest.mark.parametrize(
    ("request_", "expected"),
    [
        ({"json": {"bucket": "tiltgrid", "key": "originals/a"}}, (403, "bucket_not_allowed")),
        ({"json": {"bucket": "inbox", "key": "absent"}}, (422, "object_unreadable")),
        ({"json": {"bucket": "inbox", "key": "a//b"}}, (422, "object_unreadable")),
        ({"json": {"bucket": "inbox", "key": "ü" * 1000}}, (422, "object_unreadable")),
        ({"json": {"bucket": "inbox", "key": "../tiltgrid/a"}}, (422, "invalid_request")),
        ({"json": {"bucket": "inbox", "key": "/"}}, (422, "invalid_request")),
        ({"json": {"bucket": "inbox", "key": "a\0"}}, (422, "invalid_request")),
        ({"json": {"bucket": "inbox", "key": " "}}, (422, "invalid_request")),
        ({"json": {"bucket": "inbox"}}, (422, "invalid_request")),
        ({"json": ["a" * 10**5]}, (413, "request_entity_too_large")),
        (
            {"content": "{", "headers": {"Content-Type": "application/json"}},
            (422, "invalid_request"),
        ),
        ({"files": {"other": ("a", b"a")}}, (422, "invalid_request")),
        ({"files": [("file", ("a", b"a")), ("file", ("b", b"b"))]}, (400, "bad_request")),
        ({"content": b"junk", "headers": MULTIPART}, (400, "bad_request")),
        ({"content": b"%PDF-1.4"}, (415, "unsupported_media_type")),
    ],
)
def test_a_bad_request_is_named(stack, request_, expected):
    assert problem(stack.http.post("/v1/jobs", **request_)) == expected


def test_a_source_is_text_whatever_it_holds(stack):
    source = "a\0'; DROP TABLE jobs; --\r\n\uffff0000"
    job_id = stack.post(b"", data={"source": source}).json()["id"]
    assert stack.result(job_id)["source"] == source
    assert stack.http.get("/v1/jobs", params={"limit": 1}).json()["jobs"][0]["source"] == source


def test_health_needs_no_key(stack):
    paths = ("/healthz", "/readyz", "/metrics")
    answers = [stack.http.get(path, headers={"Authorization": ""}) for path in paths]
    assert [answer.status_code for answer in answers] == [200] * 3
    assert answers[1].json() == dict.fromkeys(("postgres", "redis", "s3", "triton"), "ok")


def test_a_batch_through_the_typed_client(stack, backends):
    store, keys = backends.store.client, [f"{uuid4()}.xml" for _ in range(3)]

    def put(key, data):
        store.put_object("inbox", key, io.BytesIO(data), len(data))

    for key in keys:
        put(key, einvoice(key))
    with stack.client() as client:
        with stack.frozen(stack.process("worker")):
            batch = client.submit_batch({"bucket": "inbox", "key": key} for key in keys)
            put(keys[1], b"changed since")
        counts = client.batch(batch["id"], wait=60)["counts"]
        assert (counts["succeeded"], counts["failed"]) == (2, 1)
        first, changed, _ = client.results(batch["job_ids"])
        assert first["documents"][0]["fields"]["invoice_number"]["value"] == keys[0]
        assert changed["error"]["code"] == "object_changed"
        listed = [job["id"] for job in client.jobs(page_size=2, batch_id=batch["id"])]
        assert listed == batch["job_ids"][::-1]

        store.remove_object("inbox", keys[0])  # The service has its own copy by now.
        client.reprocess(listed[-1])
        job = client.job(listed[-1], wait=60)
        assert (job["status"], job["error"]) == ("succeeded", None)


def test_a_watched_prefix_is_read(stack, backends):
    data = einvoice(uuid4())
    backends.store.client.put_object("inbox", "watched/a.xml", io.BytesIO(data), len(data))
    with stack.client() as client:
        (job,) = eventually(
            lambda: [j for j in client.jobs(lane="bulk") if j["source"] == "inbox/watched/a.xml"],
            pause=0.5,
        )
    assert stack.ended(job["id"])["status"] == "succeeded"


def test_long_polls_hold_no_thread(stack):
    """Far more of them wait than the API has threads or connections."""
    with stack.frozen(stack.process("worker")), ExitStack() as held:
        job_id = stack.submit(b"")
        request = (
            f"GET /v1/jobs/{job_id}?wait=60 HTTP/1.0\r\n"
            f"Authorization: Bearer {stack.state.api_key}\r\n\r\n"
        )
        address = ("127.0.0.1", stack.state.ports["api"])
        polls = [held.enter_context(socket.create_connection(address, 120)) for _ in range(100)]
        for poll in polls:
            poll.sendall(request.encode())
        assert stack.job(job_id)["status"] == "queued"
        stack.http.post(f"/v1/jobs/{job_id}/cancel")
        assert all(b"cancelled" in held.enter_context(poll.makefile("rb")).read() for poll in polls)
