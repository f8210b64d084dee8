"""Cancel, retry, reprocess, delete and retention."""

from datetime import timedelta
from uuid import uuid4

import pytest
from sqlalchemy import inspect, text

from tests.served import problem
from tiltgrid.document.errors import InputError, TiltgridError, UnavailableError
from tiltgrid.document.extraction import Cell, Document, Reason
from tiltgrid.jobs import erasure, leases, lookup, originals, overview
from tiltgrid.jobs.store import OriginalMissingError, Store

UNSURE = (Reason("total_unsure", "As read."),)


def read_by(model, reasons=()):
    number = Cell(value="ZX-48151623", text=None, confidence=1.0, origin="bertgrid")
    return [
        Document(type="invoice", model=model, reasons=reasons, fields={"invoice_number": number})
    ]


def events(job):
    return [event["event"] for event in job["history"]]


@pytest.fixture(autouse=True)
def _the_counters_agree_with_the_table(do):
    yield
    counted = text("SELECT status, count(*) FROM jobs GROUP BY 1")
    assert {status: n for status, n in do(overview.counts).items() if n} == dict(
        do(lambda session: session.execute(counted).all())
    )


def test_a_cancelled_jobs_worker_writes_nothing(api, accept, do):
    lease = do(leases.claim, accept(), uuid4(), 3600)
    path = f"/v1/jobs/{lease.job_id}"
    job = api.post(f"{path}/cancel").json()
    assert (job["status"], job["history"][-1]["by"]) == ("cancelled", "test")
    assert not do(leases.renew, lease, 3600)
    assert do(leases.succeed, lease, read_by("a")) is None
    assert do(leases.claim, lease.job_id, uuid4(), 3600) is None
    assert api.get(f"{path}/result").json()["error"]["code"] == "cancelled"
    assert problem(api.post(f"{path}/cancel")) == (409, "wrong_status")


def test_a_retry_lifts_a_quarantine_and_starts_the_count_again(api, accept, finish):
    job_id = accept()
    path = f"/v1/jobs/{job_id}"
    assert problem(api.post(f"{path}/retry")) == (409, "wrong_status")
    for _ in range(3):
        finish(job_id, error=TiltgridError())
    assert api.get(path).json()["quarantined"]
    assert problem(api.post(f"{path}/reprocess")) == (409, "wrong_status")
    assert api.post(f"{path}/retry").json()["finished_at"] is None
    finish(job_id)
    job = api.get(path).json()
    assert (job["attempts"], job["quarantined"], job["error"]) == (1, False, None)
    assert events(job) == [
        "accepted",
        *["claimed", "delayed"] * 2,
        *("claimed", "quarantined", "retried", "claimed", "succeeded"),
    ]


def test_reprocessing_adds_a_revision_and_never_costs_the_result(api, accept, do, finish):
    job_id = accept()
    path = f"/v1/jobs/{job_id}"
    finish(job_id, documents=read_by("old", UNSURE))
    (first,) = api.get(f"{path}/result").json()["documents"]

    for end in (lambda: finish(job_id, error=InputError()), lambda: api.post(f"{path}/cancel")):
        assert api.post(f"{path}/reprocess").json()["lane"] == "bulk"
        end()
        job = api.get(path).json()
        assert (job["status"], bool(job["error"])) == ("succeeded", True)
        assert api.get(f"{path}/result").json()["documents"] == [first]

    api.post(f"{path}/reprocess")
    finish(job_id, documents=read_by("new"))
    (second,) = api.get(f"{path}/result").json()["documents"]
    assert (second["document_id"], second["revision"]) == (first["document_id"], 2)
    models = text("SELECT model FROM documents ORDER BY revision")
    assert do(lambda session: session.scalars(models).all()) == ["old", "new"]


def test_deleting_leaves_no_value_in_any_table_and_no_original(api, queue, accept, do, finish):
    def tables_with(word):
        with queue.database.transaction() as session:
            found = "SELECT count(*) FROM {0} AS one WHERE one::text LIKE '%{1}%'"
            tables = inspect(session.connection()).get_table_names()
            return [name for name in tables if session.scalar(text(found.format(name, word)))]

    job_id = accept()
    finish(job_id, documents=read_by("a"))
    assert all(map(tables_with, ("48151623", "bill.pdf")))
    assert api.delete(f"/v1/jobs/{job_id}?force=true").status_code == 204
    assert tables_with("48151623") == tables_with("bill.pdf") == []
    with pytest.raises(OriginalMissingError):
        queue.store.get(job_id)
    assert problem(api.delete(f"/v1/jobs/{job_id}")) == (404, "unknown_job")


def test_an_original_is_erased_later_if_the_store_is_away(api, queue, accept, monkeypatch):
    def away(*_):
        raise UnavailableError

    job_id = accept()
    with monkeypatch.context() as patch:
        patch.setattr(Store, "remove", away)
        assert api.delete(f"/v1/jobs/{job_id}").status_code == 204
    originals.remove_loose(queue)
    with pytest.raises(OriginalMissingError):
        queue.store.get(job_id)


def test_retention_and_delete_spare_what_is_still_needed(api, queue, accept, do, finish):
    unbooked, old, unreviewed, young, waiting = (accept() for _ in range(5))
    finish(unbooked, documents=read_by("a"))
    finish(old)
    finish(unreviewed, documents=[Document(type="other", reasons=(Reason("no_text", ""),))])
    aged = text(
        "UPDATE jobs SET created_at = '2001-01-01', finished_at = finished_at - '9 days'::interval"
    )
    do(lambda session: session.execute(aged))
    finish(young)

    erasure.expire(queue.database, timedelta(days=8))
    assert {job.id for job in do(lookup.newest, 9)} == {unbooked, unreviewed, young, waiting}
    assert problem(api.delete(f"/v1/jobs/{unbooked}")) == (409, "not_booked")
    assert queue.store.get(unbooked)
    assert api.delete(f"/v1/jobs/{unbooked}?force=true").status_code == 204
