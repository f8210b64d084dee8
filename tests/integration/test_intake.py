"""The ways in, on a queue that no worker serves."""

import hashlib
import io
import json
from datetime import timedelta
from uuid import UUID, uuid4

import pytest
from minio.versioningconfig import VersioningConfig
from sqlalchemy import text

from tests.served import problem
from tiltgrid.document.errors import UnavailableError
from tiltgrid.jobs import erasure, lookup, originals, overview, watch
from tiltgrid.jobs.errors import QueueFullError
from tiltgrid.jobs.store import OriginalMissingError, Store
from tiltgrid.settings import Settings

FILE = {"file": ("bill.pdf", b"bill")}


@pytest.fixture
def put(queue):
    """Writes an object under a prefix of this test's own, and gives its reference."""

    def write(name, data=b"bill", bucket="inbox"):
        key = f"{write.prefix}/{name}"
        write.last = queue.store.client.put_object(bucket, key, io.BytesIO(data), len(data))
        return {"bucket": bucket, "key": key}

    write.prefix = str(uuid4())
    return write


def test_the_callers_reference_and_metadata_come_back_and_are_part_of_the_request(api):
    metadata = {"mail": {"from": "a\0ü"}, "n": [1, 2.5, None]}
    form = {"reference": "R\0-1", "metadata": json.dumps(metadata), "lane": "bulk"}
    request = {"files": FILE, "headers": {"Idempotency-Key": "k"}}
    job = api.post("/v1/jobs", data=form, **request).json()
    assert (job["reference"], job["metadata"], job["lane"]) == ("R\0-1", metadata, "bulk")
    api.post("/v1/jobs", files=FILE)
    assert api.get("/v1/jobs", params={"reference": "R\0-1"}).json()["jobs"] == [job]
    assert api.post("/v1/jobs", data=form, **request).json() == job
    other = api.post("/v1/jobs", data=form | {"metadata": "{}"}, **request)
    assert problem(other) == (409, "idempotency_key_reused")


def test_bad_labels_are_named(api):
    too_long = json.dumps({"a": "b" * 5000})
    forms = [{"metadata": text} for text in ("{", "[]", '{"a": NaN}', too_long, "[" * 9000)]
    for form in (*forms, {"lane": "fast"}, {"reference": "r" * 256}):
        answer = api.post("/v1/jobs", files=FILE, data=form)
        assert problem(answer) == (422, "invalid_request")
        assert next(iter(form)) in answer.json()["detail"]


@pytest.mark.parametrize("api_settings", [{"max_queued": 2}])
def test_a_full_lane_answers_429_and_leaves_the_other_open(api, put):
    def send(lane, key):
        headers = {"Idempotency-Key": key}
        return api.post("/v1/jobs", files=FILE, data={"lane": lane}, headers=headers)

    first, _, refused = (send("bulk", key) for key in "abc")
    assert (problem(refused), refused.headers["Retry-After"]) == ((429, "queue_full"), "10")
    assert problem(api.post("/v1/batches", json={"items": [put("a")]})) == (429, "queue_full")
    assert send("bulk", "a").json() == first.json()
    assert send("interactive", "d").status_code == 202
    api.post(f"/v1/jobs/{first.json()['id']}/cancel")
    assert send("bulk", "c").status_code == 202


def test_a_reference_is_held_to_its_pin(api, put):
    item, etag = put("a", b"old"), put.last.etag
    pins = ({"etag": f'"{etag}"'}, {"sha256": hashlib.sha256(b"old").hexdigest().upper()})
    assert [api.post("/v1/jobs", json=item | pin).status_code for pin in pins] == [202, 202]
    put("a", b"new")
    for pin in pins:
        assert problem(api.post("/v1/jobs", json=item | pin)) == (422, "object_changed")
    unknown = api.post("/v1/jobs", json=item | {"version_id": "none"})
    assert problem(unknown) == (422, "object_unreadable")
    assert problem(api.post("/v1/jobs", json={"url": "inbox/a"})) == (422, "invalid_request")


@pytest.mark.parametrize("api_settings", [{"source_buckets": "versioned"}])
def test_a_version_outlives_its_successor(api, queue, put):
    queue.store.create_buckets(["versioned"])
    queue.store.client.set_bucket_versioning("versioned", VersioningConfig("Enabled"))
    item = put("a", b"old", "versioned") | {"version_id": put.last.version_id}
    put("a", b"new", "versioned")
    assert queue.store.get(UUID(api.post("/v1/jobs", json=item).json()["id"])) == b"old"


@pytest.mark.parametrize("count", [3, 30], ids=["one by one", "by a listing"])
def test_a_batch_pins_each_object_and_keeps_its_order(api, do, put, count):
    items = [put(f"ü +{n}", b"%d" % n) | {"reference": str(n)} for n in reversed(range(count))]
    items.insert(1, {"bucket": "inbox", "key": f"{put.prefix}/absent"})
    request = {"json": {"items": items}, "headers": {"Idempotency-Key": "k"}}
    answer = api.post("/v1/batches", **request)
    batch = answer.json()
    assert (batch["counts"]["queued"], batch["counts"]["failed"]) == (count, 1)
    assert batch["counts"] == do(overview.counts)
    jobs = [do(lookup.job, UUID(job_id)) for job_id in batch["job_ids"]]
    assert [job.source for job in jobs] == [f"inbox/{item['key']}" for item in items]
    assert jobs.pop(1).error_code == "object_unreadable"
    for job in jobs:
        assert (job.lane, job.origin["etag"]) == (
            "bulk",
            hashlib.md5(job.reference.encode()).hexdigest(),
        )
    assert api.post("/v1/batches", **request).json() == batch
    assert api.get(answer.headers["Location"]).json()["ended"] is False
    items.pop()
    assert problem(api.post("/v1/batches", **request)) == (409, "idempotency_key_reused")


def test_a_batch_is_refused_whole(api, put):
    good = put("a")
    for items, expected in (
        ([good, {"bucket": "tiltgrid", "key": "a"}], (403, "bucket_not_allowed")),
        ([good] * 1001, (422, "invalid_request")),
        ([], (422, "invalid_request")),
    ):
        assert problem(api.post("/v1/batches", json={"items": items})) == expected
    assert api.get("/v1/jobs").json()["jobs"] == []


def test_a_watched_prefix_gives_one_job_for_each_content(queue, apart, do, put):
    def scanned(**settings):
        watch.scan(queue, Settings(**apart, **settings), f"inbox/{put.prefix}/in/")
        return list(reversed(do(lookup.newest, 100)))

    for name in ("in/m", "in/n", "out/a"):
        put(name, name.encode())
    put("in/folder/", b"")
    with pytest.raises(QueueFullError):
        scanned(max_queued=1)
    first, second = scanned()
    erasure.erase(queue, second.id)
    put("in/a+b ü", b"sorts before those seen")
    put("in/m", b"written again")
    put("in/z", bytes(1_000_001))
    *kept, large = scanned(limits={"file_mb": 1})
    contents = [queue.store.get(job.id) for job in kept]
    assert contents == [b"in/m", b"sorts before those seen", b"written again"]
    assert (kept[0].id, large.error_code) == (first.id, "file_too_large")
    assert len(scanned()) == 4


def test_an_original_whose_row_was_never_written_is_removed(queue, accept, do, monkeypatch):
    kept, stored, put = accept(), [], Store.put

    def put_and_lose_postgres(store, job_id, *arguments):
        put(store, job_id, *arguments)
        stored.append(job_id)
        raise UnavailableError

    monkeypatch.setattr(Store, "put", put_and_lose_postgres)
    with pytest.raises(UnavailableError):
        accept()
    originals.remove_loose(queue)
    assert queue.store.get(stored[0])  # Its row might still come.
    do(originals.loosen, kept)
    do(lambda session: session.execute(text("UPDATE loose_originals SET due_at = now()")))
    originals.remove_loose(queue)
    with pytest.raises(OriginalMissingError):
        queue.store.get(stored[0])
    assert queue.store.get(kept)


def test_no_job_is_made_once_its_original_may_be_gone(queue, accept, do, monkeypatch):
    put = Store.put
    monkeypatch.setattr(originals, "WRITING", timedelta())
    monkeypatch.setattr(Store, "put", lambda *given: (put(*given), originals.remove_loose(queue)))
    with pytest.raises(UnavailableError, match="too long"):
        accept()
    assert do(lookup.newest, 1) == []
