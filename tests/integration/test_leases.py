from datetime import datetime, timedelta
from uuid import uuid4

import pytest
from redis import Redis
from sqlalchemy import update

from tiltgrid.document.errors import InputError, TiltgridError, UnavailableError
from tiltgrid.document.extraction import Document
from tiltgrid.extraction.stages import ScorerLostError
from tiltgrid.jobs import leases, lookup, sweeper
from tiltgrid.jobs.admission import Labels
from tiltgrid.jobs.broker import LISTS, QUEUE
from tiltgrid.jobs.tables import Job
from tiltgrid.payables import revisions

EXPIRED, LONG = -1, 3600


@pytest.fixture
def redis(apart, monkeypatch):
    monkeypatch.setattr(sweeper, "IN_TRANSIT", timedelta())
    with Redis.from_url(apart["redis_url"]) as client:
        yield client


def test_a_second_delivery_claims_nothing_but_a_repeated_claim_counts_once(accept, do):
    job_id, token = accept(), uuid4()
    lease = do(leases.claim, job_id, token, LONG)
    assert do(leases.claim, job_id, uuid4(), LONG) is None
    assert do(leases.claim, job_id, token, LONG) == lease
    assert do(leases.succeed, lease, []) == "succeeded"
    assert do(leases.claim, job_id, token, LONG) is None
    assert do(lookup.job, job_id).attempts == 1


def test_a_worker_that_lost_its_lease_writes_nothing(accept, do, queue):
    job_id = accept()
    late = do(leases.claim, job_id, uuid4(), EXPIRED)
    sweeper.requeue_expired(queue.database)
    current = do(leases.claim, job_id, uuid4(), LONG)
    assert not do(leases.renew, late, LONG)
    assert do(leases.succeed, late, [Document(type="receipt")]) is None
    assert do(leases.fail, late, InputError()) is None
    assert do(leases.succeed, current, [Document(type="invoice")]) == "succeeded"
    assert [document.type for document in do(revisions.load, [job_id])[job_id]] == ["invoice"]


def test_a_renewed_lease_is_left_alone(accept, do, queue):
    lease = do(leases.claim, accept(), uuid4(), EXPIRED)
    assert do(leases.renew, lease, LONG)
    sweeper.requeue_expired(queue.database)
    assert do(lookup.job, lease.job_id).status == "running"


def test_a_job_whose_worker_dies_three_times_fails(accept, do, queue):
    job_id, statuses = accept(), []
    for _ in range(3):
        do(leases.claim, job_id, uuid4(), EXPIRED)
        sweeper.requeue_expired(queue.database)
        statuses.append(do(lookup.job, job_id).status)
    assert statuses == ["queued", "queued", "failed"]
    assert do(lookup.outcomes, [job_id])[0]["error"]["code"] == "worker_lost"


@pytest.mark.parametrize(
    ("errors", "status", "attempts"),
    [
        ([InputError], "failed", 1),
        ([UnavailableError] * 5, "queued", 0),
        ([TiltgridError, TiltgridError, UnavailableError], "queued", 2),
        ([TiltgridError] * 3, "failed", 3),
    ],
)
def test_which_errors_use_attempts(accept, do, errors, status, attempts):
    job_id = accept()
    for error in errors:
        do(leases.fail, do(leases.claim, job_id, uuid4(), LONG), error())
    job = do(lookup.job, job_id)
    assert (job.status, job.attempts) == (status, attempts)


def test_only_what_the_broker_lost_is_republished(accept, queue, redis):
    job_ids = [accept() for _ in range(3)]

    def swept():
        sweeper.republish(queue.database, queue.broker)
        return [sum(str(id_).encode() in m for m in redis.lrange(QUEUE, 0, -1)) for id_ in job_ids]

    assert swept() == [1, 1, 1]
    redis.rpop(QUEUE)  # As a worker would that died before its claim.
    assert swept() == [1, 1, 1]
    redis.flushdb()
    assert swept() == [1, 1, 1]


def test_redis_holds_only_the_front_of_a_bulk_backlog(accept, queue, redis, finish, monkeypatch):
    monkeypatch.setattr(sweeper, "WINDOW", 2)
    job_ids = [accept(b"", Labels(lane="bulk")) for _ in range(4)]

    def swept():
        sweeper.republish(queue.database, queue.broker)
        messages = reversed(redis.lrange(LISTS["bulk"], 0, -1))
        return [id_ for message in messages for id_ in job_ids if str(id_).encode() in message]

    assert swept() == swept() == job_ids[:2]
    redis.rpop(LISTS["bulk"])
    finish(job_ids[0])
    assert swept() == job_ids[1:3]
    redis.flushdb()
    assert swept() == job_ids[1:3]


def test_the_pause_before_a_rerun_grows_and_is_kept(accept, do, finish, queue, redis):
    job_id, pauses = accept(), []
    for _ in range(5):
        finish(job_id, error=UnavailableError())
        job = do(lookup.job, job_id)
        pauses.append((job.retry_at - datetime.fromisoformat(job.history[-1]["at"])).seconds)
    assert pauses == [1, 2, 4, 8, 8]
    redis.flushdb()
    for hours, published in ((1, 0), (-1, 1)):
        do(
            lambda s, hours=hours: s.execute(
                update(Job).values(retry_at=job.retry_at + timedelta(hours=hours))
            )
        )
        sweeper.republish(queue.database, queue.broker)
        assert queue.broker.waiting() == published


def test_files_that_triton_died_with_take_turns(accept, do, finish):
    poison, neighbour, other = accept(), accept(), accept()
    for job_id in (poison, neighbour) * 2:
        finish(job_id, error=ScorerLostError())
    lease = do(leases.claim, poison, uuid4(), LONG)
    assert do(leases.claim, neighbour, uuid4(), LONG) is None
    assert finish(other) == "succeeded"
    assert do(leases.fail, lease, ScorerLostError()) == "queued"
    assert finish(neighbour) == "succeeded"
    assert finish(poison, error=ScorerLostError()) == "failed"
