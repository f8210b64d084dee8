"""The examples and some broken files, through the queue and in process."""

import json
import os
import subprocess
from contextlib import suppress

import pytest

from tests.served import EXAMPLES, TILTGRID, bill, environment, run

LABELS = [json.loads(line) for line in (EXAMPLES / "labels.jsonl").read_text().splitlines()]
BROKEN = {
    "a-empty.pdf": (b"", "empty_file"),
    "b-truncated.pdf": (bill()[:200], "damaged_file"),
    "c-unknown.bin": (bytes(range(256)), "unknown_format"),
    "d-large.pdf": (bill() + bytes(20 * 10**6), "file_too_large"),
}


@pytest.fixture(scope="module")
def paths(tmp_path_factory):
    folder = tmp_path_factory.mktemp("broken")
    for name, (data, _) in BROKEN.items():
        (folder / name).write_bytes(data)
    return [folder, folder / "absent.pdf", EXAMPLES]


def results_of(finished):
    assert (finished.returncode, finished.stderr) == (1, "")
    return [json.loads(line) for line in finished.stdout.splitlines()]


@pytest.fixture(scope="module")
def submitted(stack, paths):
    return results_of(run("submit", "--wait", "--format=jsonl", *paths, home=stack.home))


def test_broken_files_fail_by_name_and_stop_nothing_else(submitted):
    codes = [result["error"] and result["error"]["code"] for result in submitted]
    expected = [code for _, code in BROKEN.values()]
    assert codes == [*expected, "file_not_found", *[None] * len(LABELS)]


def test_the_queue_gives_what_extract_gives(submitted, paths):
    extracted = results_of(run("extract", "--format=jsonl", *paths, workers=2, limits_file_mb=5))

    def comparable(results):
        def without_ids(entry):
            entry.pop("document_id", None)
            if "confidence" in entry:  # A batch may round differently.
                entry["confidence"] = pytest.approx(entry["confidence"], abs=0.01)
            return entry

        return json.loads(json.dumps(results), object_hook=without_ids)

    assert comparable(submitted) == comparable(extracted)


@pytest.mark.parametrize("label", LABELS, ids=lambda label: label["file"])
def test_the_examples_are_read_right(submitted, label):
    (result,) = (r for r in submitted if r["source"] == str(EXAMPLES / label["file"]))
    (document,) = result["documents"]
    names = ("invoice_number", "issue_date", "total")
    expected = {name: label["fields"][name] for name in names if name in label["fields"]}
    assert expected
    assert {name: document["fields"].get(name, {}).get("value") for name in expected} == expected


def test_status_shows_a_submitted_job(stack, tmp_path):
    (tmp_path / "[bold]a.pdf").write_bytes(b"")
    job = json.loads(run("submit", "--format=jsonl", tmp_path, home=stack.home).stdout)
    stack.ended(job["id"])
    remote = {"home": tmp_path, "url": stack.url, "api_key": stack.state.api_key}
    for shown in (run("status", job["id"], **remote), run("status", home=stack.home)):
        (line,) = (line for line in shown.stdout.splitlines() if job["id"] in line)
        assert all(part in line for part in ("failed", "[bold]a.pdf", "empty_file"))


@pytest.mark.parametrize(
    ("arguments", "settings", "message"),
    [
        (("status", "../../healthz"), {}, "Not Found"),
        (("status", "no-id"), {}, "not the id of a job"),
        (("submit", EXAMPLES), {"api_key": "tg_wrong"}, "API key is not valid"),
    ],
)
def test_a_refusal_is_one_line(stack, arguments, settings, message):
    refused = run(*arguments, home=stack.home, **settings)
    assert (refused.returncode, refused.stdout, refused.stderr.count("\n")) == (1, "", 1)
    assert message in refused.stderr


def test_a_job_is_cancelled_retried_watched_reprocessed_and_deleted(stack):
    def command(*arguments):
        return run(*arguments, home=stack.home)

    with stack.frozen(stack.process("triton")):
        job_id = stack.submit(bill())
        stack.reaches(job_id, "running")
        cancelled = command("cancel", "no-id", job_id)
    assert (cancelled.returncode, "no-id" in cancelled.stderr) == (1, True)
    assert "cancelled" in cancelled.stdout
    assert command("retry", job_id).returncode == 0
    watched = command("status", job_id, "--watch", "--format=jsonl").stdout.splitlines()
    assert json.loads(watched[-1])["status"] == "succeeded"
    assert command("reprocess", job_id).returncode == 0
    shown = command("status", job_id).stdout
    assert all(event in shown for event in ("cancelled", "retried", "reprocessed"))
    assert command("delete", "--force", job_id).returncode == 0
    assert "no job" in command("status", job_id).stderr


def on_a_terminal(*arguments, **settings):
    ours, theirs = os.openpty()
    command, shown = [*TILTGRID, *map(str, arguments)], b""
    with subprocess.Popen(command, env=environment(**settings), stdout=theirs, stderr=theirs):
        os.close(theirs)
        with suppress(OSError):  # As Linux ends a terminal.
            while chunk := os.read(ours, 4096):
                shown += chunk
    os.close(ours)
    return shown.decode()


def test_a_terminal_shows_the_progress_of_a_folder_and_of_a_batch(stack, tmp_path):
    for number in range(11):
        (tmp_path / str(number)).touch()
    assert "11/11" in on_a_terminal("submit", tmp_path, "--reference=many", home=stack.home)
    with stack.client() as client:
        assert [job["lane"] for job in client.jobs(reference="many")] == ["bulk"] * 11
        batch = client.submit_batch([{"bucket": "inbox", "key": "absent", "etag": "0"}] * 2)
    shown = on_a_terminal("status", "--watch", "--batch", batch["id"], home=stack.home)
    assert "0 queued, 0 running, 0 succeeded, 2 failed" in shown


def test_a_key_is_made_used_and_revoked(stack):
    made = run("keys", "create", "reader", "--scope=read", "--scope=erp", home=stack.home)
    reader = {"home": stack.home, "api_key": made.stdout.strip()}
    assert run("status", **reader).returncode == 0
    assert "scope ingest" in run("submit", EXAMPLES, **reader).stderr
    listed = run("keys", "list", "--format=jsonl", home=stack.home).stdout
    assert reader["api_key"] not in listed
    (key,) = (key for key in map(json.loads, listed.splitlines()) if key["name"] == "reader")
    assert run("keys", "revoke", key["id"], home=stack.home).returncode == 0
    assert "not valid" in run("status", **reader).stderr


def test_doctor_passes_a_sound_stack_and_names_each_fault(stack, apart, tmp_path):
    def states(finished):
        return dict(
            line.split(None, 1) for line in map(str.strip, finished.stdout.splitlines()[2:])
        )

    sound = run("doctor", home=stack.home)
    assert states(sound).keys() >= {"postgres", "redis", "s3", "triton", "workers", "api"}
    assert (sound.returncode, set(states(sound).values())) == (0, {"ok"})
    broken = run("doctor", home=tmp_path, **apart | {"s3_secret_key": "hunter22"})
    assert (broken.returncode, states(broken)["redis"]) == (1, "ok")
    assert "tiltgrid migrate" in states(broken)["postgres"]
    assert "object store answered" in states(broken)["s3"]
    assert "hunter22" not in broken.stdout
