import hashlib
import json
from contextlib import closing
from uuid import uuid4

import pytest
from sqlalchemy import text

from tests.served import eventually
from tiltgrid.document.errors import UnavailableError
from tiltgrid.jobs import connection, keys, leases, lookup, overview
from tiltgrid.jobs.admission import Sender
from tiltgrid.jobs.backends import Backends
from tiltgrid.jobs.intake import Intake
from tiltgrid.logs import explained
from tiltgrid.settings import Settings

AT_0001 = """
    WITH key AS (INSERT INTO api_keys VALUES (:key, 'old', sha256('tg_old')))
    INSERT INTO jobs (id, status, source, size, api_key_id, idempotency_key, request_digest,
                      attempts, error_code, published_at)
    VALUES (:queued, 'queued', 'a.pdf', 0, :key, 'k', :digest, 0, NULL, now()),
           (:failed, 'failed', 'b.pdf', 0, :key, NULL, '', 3, 'crashed', now()),
           (:succeeded, 'succeeded', 'c.pdf', 0, :key, NULL, '', 1, NULL, now())
"""


def test_a_database_from_the_first_migration_opens_whole(apart, tmp_path):
    ids = {name: uuid4() for name in ("key", "queued", "failed", "succeeded")}
    request = json.dumps(["upload", "a.pdf", hashlib.sha256().hexdigest()])
    (tmp_path / "a.pdf").touch()
    with closing(Backends.of(Settings(**apart))) as backends:
        backends.database.migrate("0001")
        with backends.database.transaction() as session:
            digest = hashlib.sha256(request.encode()).digest()
            session.execute(text(AT_0001), ids | {"digest": digest})
        with pytest.raises(UnavailableError, match="tiltgrid migrate"):
            backends.database.check()
        backends.database.migrate()
        with (tmp_path / "a.pdf").open("rb") as file:
            intake = Intake(backends, Settings(**apart))
            assert intake.upload(Sender(ids["key"], "k"), "a.pdf", file).id == ids["queued"]
        with backends.database.transaction() as session:
            assert keys.find(session, "tg_old").scopes == {"admin"}
            assert list(overview.counts(session).values()) == [1, 0, 1, 1, 0]
            assert lookup.job(session, ids["failed"]).quarantined
            assert lookup.job(session, ids["succeeded"]).has_result
            lease = leases.claim(session, ids["queued"], uuid4(), 60)
            assert leases.succeed(session, lease, []) == "succeeded"


def session_process(stack, session):
    pid = session.scalar(text("SELECT pg_backend_pid()"))
    (process,) = (child for child in stack.process("postgres").children() if child.pid == pid)
    return process


def test_a_frozen_postgres_holds_no_call_past_its_deadline(stack, queue, monkeypatch):
    def ask_a_frozen_session():
        with queue.database.transaction() as session, stack.frozen(session_process(stack, session)):
            monkeypatch.setattr(connection, "PING_SECONDS", 0.5)
            monkeypatch.setattr(connection, "STATEMENT_SECONDS", 0)
            session.execute(text("SELECT 1"))

    with pytest.raises(UnavailableError) as error:
        ask_a_frozen_session()
    assert "No answer within 0.5 s" in explained(error.value)
    monkeypatch.undo()
    queue.database.check()


def test_a_transaction_that_postgres_ended_for_idling_is_an_outage(stack, queue):
    def idle():
        with queue.database.transaction() as session:
            process = session_process(stack, session)
            session.execute(text("SET LOCAL idle_in_transaction_session_timeout = 1"))
            eventually(lambda: not process.is_running())
            session.execute(text("SELECT 1"))

    with pytest.raises(UnavailableError):
        idle()
