"""What the API shows of the queue, and what it lets each key do."""

from concurrent.futures import ThreadPoolExecutor
from uuid import uuid4

import pytest
from prometheus_client.parser import text_string_to_metric_families
from sqlalchemy import text

from tests.served import eventually, problem
from tiltgrid.api import endings
from tiltgrid.document.errors import InputError, TiltgridError
from tiltgrid.document.extraction import Document, Reason
from tiltgrid.jobs import leases, tallies


def ids(answer):
    return [job["id"] for job in answer.json()["jobs"]]


def test_a_cursor_walks_each_job_once_while_more_arrive(api, accept, do):
    made = {str(accept()) for _ in range(7)}
    do(lambda session: session.execute(text("UPDATE jobs SET created_at = now()")))
    walked, page = [], {"limit": 3}
    while page.get("cursor", True):
        answer = api.get("/v1/jobs", params=page)
        walked += ids(answer)
        page["cursor"] = answer.json()["next"]
        accept()
    assert sorted(walked) == sorted(made)
    assert problem(api.get("/v1/jobs?cursor=x")) == (422, "invalid_request")


def test_filters(api, accept, finish):
    bad, poison, waiting = accept(), accept(), accept()
    finish(bad, error=InputError())
    for _ in range(3):
        finish(poison, error=TiltgridError())
    middle = api.get(f"/v1/jobs/{poison}").json()["created_at"]
    for only, expected in (
        ({"status": "failed"}, [poison, bad]),
        ({"error_code": "bad_input"}, [bad]),
        ({"quarantined": True}, [poison]),
        ({"lane": "bulk"}, []),
        ({"since": middle}, [waiting, poison]),
        ({"until": middle}, [bad]),
    ):
        assert ids(api.get("/v1/jobs", params=only)) == list(map(str, expected))


@pytest.mark.parametrize("path", ["/v1/jobs/{}?", "/v1/jobs/{}/result?", "/v1/results?id={}&"])
def test_a_long_poll_is_woken_by_the_ending(api, accept, finish, monkeypatch, path):
    monkeypatch.setattr(endings, "_RECHECK_SECONDS", 3600)
    job_id, reads, read = accept(), [], endings.Endings._read
    path = path.format(job_id)
    unfinished = api.get(f"{path}wait=0.5").text  # By now Postgres is being listened to.
    monkeypatch.setattr(endings.Endings, "_read", lambda *a: (read(*a), reads.append(1))[0])
    with ThreadPoolExecutor() as pool:
        answer = pool.submit(api.get, f"{path}wait=60")
        eventually(lambda: reads)
        finish(job_id, error=InputError())
        assert "bad_input" in answer.result(timeout=45).text
    assert "bad_input" not in unfinished


def test_results_come_in_order_up_to_the_first_unfinished(api, accept, finish):
    first, second, waiting, last = (accept() for _ in range(4))
    finish(first, error=InputError())
    finish(second)
    finish(last)
    answer = api.get("/v1/results", params={"id": list(map(str, (second, first, waiting, last)))})
    assert [bool(result["error"]) for result in answer.json()["results"]] == [False, True]
    assert problem(api.get(f"/v1/results?id={uuid4()}")) == (404, "unknown_job")


def test_the_metrics_count_what_happened_and_folding_changes_nothing(api, accept, do, finish):
    held = Document(type="other", reasons=(Reason("no_text", ""),))
    finish(accept(), documents=[held])
    finish(accept(), error=InputError())
    finish(accept(), error=TiltgridError())
    do(leases.claim, accept(), uuid4(), 3600)
    accept()

    def samples():
        families = text_string_to_metric_families(api.get("/metrics").text)
        return {
            " ".join([s.name.removeprefix("tiltgrid_"), *sorted(s.labels.values())]): s.value
            for family in families
            for s in family.samples
        }

    expected = {
        "jobs queued": 2,
        "jobs running": 1,
        "lane_jobs interactive": 3,
        "ended_jobs succeeded": 1,
        "failures_total bad_input": 1,
        "delays_total internal_error": 1,
        "documents_total review": 1,
        "approved_share": 0,
        "stage_seconds_count wait": 1,
        "stage_seconds_bucket +Inf wait": 1,
    }
    assert samples().items() >= expected.items()
    do(tallies.fold)
    assert do(lambda session: session.scalar(text("SELECT count(*) FROM tallies"))) == 1
    assert samples().items() >= expected.items()
    assert samples()["oldest_job_seconds queued"] > 0
    assert sum(api.get("/v1/queue").json()["ended_by_minute"]) == 2


def test_each_scope_opens_its_own_doors(api, accept):
    def key(scope):
        made = api.post("/v1/keys", json={"name": scope, "scopes": [scope]}).json()
        return {"Authorization": f"Bearer {made['key']}"}

    headers = {scope: key(scope) for scope in ("ingest", "read", "review", "erp", "admin")}
    job = f"/v1/jobs/{uuid4()}"
    for request, scopes in {
        "POST /v1/jobs": "ingest",
        "POST /v1/batches": "ingest",
        f"GET {job}": "ingest read",
        f"GET /v1/batches/{uuid4()}": "ingest read",
        f"GET {job}/result": "read",
        "GET /v1/results": "read",
        "GET /v1/jobs": "read",
        "GET /v1/queue": "read",
        f"POST {job}/cancel": "ingest review",
        f"POST {job}/retry": "ingest review",
        f"POST {job}/reprocess": "review",
        f"DELETE {job}": "",
        "POST /v1/keys": "",
        "GET /v1/keys": "",
        f"DELETE /v1/keys/{uuid4()}": "",
    }.items():
        answers = {s: api.request(*request.split(), headers=h) for s, h in headers.items()}
        passed = [scope for scope, answer in answers.items() if answer.status_code != 403]
        assert passed == [*scopes.split(), "admin"], request

    own = api.post("/v1/jobs", files={"file": b"bill"}, headers=headers["ingest"]).json()["id"]
    for job_id, status in ((own, 200), (accept(), 404)):
        for method, path in (("GET", ""), ("POST", "/cancel")):
            answer = api.request(method, f"/v1/jobs/{job_id}{path}", headers=headers["ingest"])
            assert answer.status_code == status
