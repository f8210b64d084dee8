"""Parts of the shared stack are killed under a job. Freezing Triton holds the job mid-way."""

from contextlib import suppress
from uuid import UUID

import psutil
import pytest

from tests.served import bill, eventually
from tiltgrid.stack.reaper import is_alive


@pytest.fixture(autouse=True)
def _quiet_before_and_whole_after(stack):
    def idle():
        return all(job["finished_at"] for job in stack.http.get("/v1/jobs").json()["jobs"])

    eventually(idle)
    yield
    eventually(stack.ready)


def done_once(stack, job_id, attempts=1):
    job = stack.ended(job_id)
    assert (job["status"], job["attempts"], job["delayed_by"]) == ("succeeded", attempts, None)
    assert len(stack.result(job_id)["documents"]) == 1


@pytest.mark.parametrize("model", ["bert_encoder", "tilt"])
def test_a_dead_model_process_costs_no_attempt(stack, model):
    triton = stack.process("triton")
    stack.stub(model).kill()
    job_id = stack.post(bill(), data={"questions": "Who?"}).json()["id"]
    eventually(lambda: not is_alive(triton))
    assert eventually(lambda: stack.job(job_id)["delayed_by"])["code"] == "unavailable"
    assert "Triton" in stack.http.get("/readyz").json()["triton"]
    done_once(stack, job_id)


def test_a_result_waits_for_postgres_for_longer_than_its_lease(stack):
    with stack.frozen(stack.process("triton")):
        job_id = stack.submit(bill())
        stack.reaches(job_id, "running")
        serve = stack.process("postgres").parent()
        serve.suspend()  # Or it would restart Postgres at once.
        stack.process("postgres").kill()
    try:
        eventually(lambda: stack.output.count("waiting for Postgres") > 6)
        assert stack.post(bill()).status_code == 503
    finally:
        serve.resume()
    done_once(stack, job_id)


def test_an_absent_store_refuses_uploads_and_costs_no_attempt(stack):
    minio = stack.process("minio")
    with stack.frozen(minio.parent()):
        with stack.frozen(stack.process("worker")):
            job_id = stack.submit(bill())
            minio.kill()
            eventually(lambda: not is_alive(minio))
        assert eventually(lambda: stack.job(job_id)["delayed_by"])["code"] == "unavailable"
        assert stack.post(bill()).status_code == 503
    done_once(stack, job_id)


def test_jobs_outlive_redis_and_are_accepted_without_it(stack):
    redis = stack.process("redis")
    with stack.frozen(redis.parent(), stack.process("worker")):
        job_ids = [stack.submit(bill()) for _ in range(3)]
        redis.kill()
        eventually(lambda: not is_alive(redis))
        job_ids.append(stack.submit(bill()))
    for job_id in job_ids:
        done_once(stack, job_id)


def test_a_message_delivered_again_changes_nothing(stack, backends):
    job_id = stack.submit(bill())
    result = stack.result(job_id)
    backends.broker.publish(UUID(job_id))
    done_once(stack, stack.submit(bill()))  # Queued behind the second delivery.
    done_once(stack, job_id)
    assert stack.result(job_id) == result


def test_a_file_that_kills_its_process_fails_after_three_claims(stack):
    worker = stack.process("worker")

    def kill_until_failed():
        extractors = (child for pooled in worker.children() for child in pooled.children())
        for extractor in extractors:
            # One that has called Triton has the file. A death before that is not the file's fault.
            with suppress(psutil.Error):
                if extractor.net_connections("tcp"):
                    extractor.kill()
        return (job := stack.job(job_id))["status"] == "failed" and job

    with stack.frozen(stack.process("triton")):
        job_id = stack.submit(bill())
        job = eventually(kill_until_failed)
    assert (job["attempts"], job["error"]["code"]) == (3, "crashed")
    done_once(stack, stack.submit(bill()))


def test_a_killed_workers_job_runs_again(stack):
    with stack.frozen(stack.process("triton")):
        job_id = stack.submit(bill())
        stack.reaches(job_id, "running")
        family = stack.process("worker").children(recursive=True)
        stack.kill("worker")
        eventually(lambda: not any(map(is_alive, family)))
    done_once(stack, job_id, attempts=2)


def test_a_worker_frozen_past_its_lease_gives_up_its_job(stack):
    with stack.frozen(stack.process("triton")):
        job_id = stack.submit(bill())
        stack.reaches(job_id, "running")
        with stack.frozen(*stack.process("worker").children()):
            assert stack.reaches(job_id, "queued")["delayed_by"]["code"] == "worker_lost"
        eventually(lambda: "lease lost" in stack.output)
    done_once(stack, job_id, attempts=2)


def test_a_worker_that_is_told_to_stop_hands_its_job_back(stack):
    with stack.frozen(stack.process("triton")):
        job_id = stack.submit(bill())
        stack.reaches(job_id, "running")
        stack.process("worker").terminate()
        assert eventually(lambda: stack.job(job_id)["delayed_by"])["code"] == "interrupted"
    done_once(stack, job_id)


def test_a_killed_api_comes_back_on_its_port(stack):
    stack.kill("api")
    done_once(stack, stack.submit(bill()))
