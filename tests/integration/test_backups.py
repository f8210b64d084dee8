import json
import shutil
from contextlib import closing
from uuid import UUID

import pytest

from tests.books import Books, numbered
from tests.served import Served, bill, einvoice, run
from tiltgrid.backups import postgres_tools, saving
from tiltgrid.backups.folder import BackupError, Folder
from tiltgrid.backups.restoring import restore
from tiltgrid.erp import feed
from tiltgrid.jobs import erasure
from tiltgrid.jobs.backends import Backends
from tiltgrid.settings import Settings


def succeeds(*arguments, **settings):
    ended = run(*arguments, **settings)
    assert ended.returncode == 0, ended.stderr
    return ended


def whole_feed(http, after=""):
    answer = http.get("/v1/feed", params={"after": after, "limit": 1000}).raise_for_status().json()
    more = whole_feed(http, answer["next"]) if answer["events"] else ([], answer["next"])
    return answer["events"] + more[0], more[1]


def approved(served, number):
    """The id of a new job, whose bill is in the feed."""
    job_id = served.submit(einvoice(number))
    (document,) = served.result(job_id)["documents"]
    if document["decision"] != "approved":
        path = f"/v1/documents/{document['document_id']}/approve"
        answer = served.http.post(path, json={"revision": 1, "note": "Checked"})
        assert answer.is_success, answer.text
    return job_id


def seen(served, job_id):
    result = served.result(job_id)
    original = f"/v1/documents/{result['documents'][0]['document_id']}/original"
    return result, served.http.get(original).raise_for_status().content


def test_a_running_stack_is_restored_into_a_new_home(stack, tmp_path):
    ended = [approved(stack, "BACKUP-1"), stack.submit(bill("BACKUP-2"))]
    before = [seen(stack, job_id) for job_id in ended]
    with stack.frozen(stack.process("triton")):
        running = stack.submit(bill("BACKUP-3"))
        stack.reaches(running, "running")
        events, _ = whole_feed(stack.http)
        succeeds("backup", tmp_path / "saved", home=stack.home)
    lost = approved(stack, "BACKUP-4")
    _, cursor = whole_feed(stack.http)

    home = tmp_path / "home"
    succeeds("restore", tmp_path / "saved", home=home)
    with Served(home, workers=1, lease_seconds=2, triton_url=stack.servers()["triton_url"]) as new:
        new.http.headers.update(stack.http.headers)  # Keys are restored too.
        assert [seen(new, job_id) for job_id in ended] == before
        assert events
        assert whole_feed(new.http)[0][: len(events)] == events
        assert new.ended(running)["status"] == "succeeded"
        assert new.http.get(f"/v1/jobs/{lost}").status_code == 404
        (document,) = new.result(approved(new, "BACKUP-5"))["documents"]
        after_cursor = [event["document_id"] for event in whole_feed(new.http, cursor)[0]]
        assert document["document_id"] in after_cursor
        assert "has tables already" in run("restore", tmp_path / "saved", home=home).stderr
    succeeds("backup", tmp_path / "stopped", home=home)
    assert Folder(tmp_path / "stopped").verified().originals.keys() > set(map(UUID, ended))


@pytest.fixture
def settings(apart):
    return Settings(**apart)


@pytest.fixture
def folder(tmp_path):
    return Folder(tmp_path / "saved")


def empty(queue):
    Books(queue.database).sql("DROP SCHEMA public CASCADE; CREATE SCHEMA public")


def test_what_comes_and_goes_meanwhile_leaves_no_job_without_its_original(
    queue, settings, accept, folder, monkeypatch
):
    early, stays = accept(b"early"), accept(b"stays")
    jobs, copy, tool = {}, saving._copy, postgres_tools.run

    def after_the_listing():
        jobs.update(brief=accept(b"brief"), new=accept(b"new"))

    def after_the_first_snapshot():
        erasure.erase(queue, early)
        erasure.erase(queue, jobs["brief"])

    steps = [after_the_listing, after_the_first_snapshot, lambda: None]
    monkeypatch.setattr(saving, "_copy", lambda *given: steps.pop(0)() or copy(*given))
    with monkeypatch.context() as patch:
        patch.setattr(postgres_tools, "run", lambda *given: accept(b"late") and tool(*given))
        manifest = saving.save(settings, folder)

    assert manifest.lost == []
    assert not folder.original(early).exists()
    empty(queue)
    elsewhere = settings.model_copy(update={"bucket": "restored"})
    restore(elsewhere, folder)
    with closing(Backends.of(elsewhere)) as restored:
        rows = Books(restored.database).sql("SELECT id FROM jobs")
        found = {row["id"]: restored.store.get(row["id"]) for row in rows}
    assert found == {stays: b"stays", jobs["new"]: b"new"}


def test_a_cursor_from_after_the_backup_skips_no_new_bill(queue, settings, folder):
    books = Books(queue.database)
    saving.save(settings, folder)
    for _ in range(2):  # The second time, the cursor is one of a restored feed.
        books.send(numbered(1))
        _, cursor = feed.read(queue.database, 0, 10)
        empty(queue)
        restore(settings, folder)
        new = [str(books.send(numbered(number)).document_id) for number in (2, 3)]
        assert [event["document_id"] for event in feed.read(queue.database, cursor, 10)[0]] == new


def test_an_original_that_was_lost_before_is_named(queue, apart, accept, folder):
    queue.store.remove(job_id := accept())
    assert str(job_id) in succeeds("backup", folder.path, **apart).stderr


def test_a_backup_that_is_not_whole_changes_nothing(queue, settings, accept, folder, tmp_path):
    job_id = accept()
    saving.save(settings, folder)
    with pytest.raises(BackupError, match="not empty"):
        saving.save(settings, folder)
    empty(queue)
    newer = json.dumps(folder.verified().model_dump(mode="json") | {"migration": "9999"})
    for number, (name, content, message) in enumerate(
        [
            (f"originals/{job_id}", "other", "missing or damaged"),
            ("postgres.dump", "", "missing or damaged"),
            ("manifest.json", "{", "no finished backup"),
            ("manifest.json", newer, "newer tiltgrid"),
        ]
    ):
        spoilt = shutil.copytree(folder.path, tmp_path / str(number))
        (spoilt / name).write_text(content)
        with pytest.raises(BackupError, match=message):
            restore(settings, Folder(spoilt))
    assert restore(settings, folder).originals.keys() == {job_id}


def test_a_home_without_a_stack_is_not_saved_as_an_empty_one(tmp_path):
    assert "holds no stack" in run("backup", tmp_path / "saved", home=tmp_path / "typo").stderr
