import ipaddress
import json
import os
import pwd
import re
import signal
import socket
import stat
import subprocess
import tempfile
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import httpx
import psutil
import pytest

from tests.served import TILTGRID, Served, bill, einvoice, environment, eventually, run
from tiltgrid.document.errors import UnavailableError
from tiltgrid.jobs.database import Database
from tiltgrid.logs import explained
from tiltgrid.models.triton import TritonScorer
from tiltgrid.settings import Settings
from tiltgrid.stack.reaper import is_alive


def test_every_server_listens_on_loopback_only(stack):
    addresses = [
        ipaddress.ip_address(connection.laddr.ip.removeprefix("::ffff:"))
        for connection in stack.from_each_process(psutil.Process.net_connections)
        if connection.status == "LISTEN"
    ]
    assert len(addresses) >= len(stack.state.ports)
    assert all(address.is_loopback for address in addresses)


def test_secrets_and_content_stay_out_of_logs_and_command_lines(stack):
    job_id = stack.post(bill("ZX-48151623"), "payroll.pdf").json()["id"]
    stack.result(job_id)
    lines = [json.loads(line) for line in stack.output.splitlines() if job_id in line]
    assert {"job accepted", "job claimed"} <= {line["event"] for line in lines}

    state = stack.state
    seen = stack.output.replace(f"Admin API key: {state.api_key}", "")
    seen += "".join(file.read_text() for file in (stack.home / "logs").iterdir())
    seen += " ".join(stack.from_each_process(psutil.Process.cmdline))
    secrets = (state.api_key, state.postgres_password, state.redis_password, state.minio_password)
    assert [s for s in (*secrets, "48151623", "Quillfeather", "payroll") if s in seen] == []
    for name in ("", "stack.json", "client.json", "redis.conf"):
        assert stat.S_IMODE((stack.home / name).stat().st_mode) & 0o077 == 0


def test_a_home_runs_once(stack):
    second = run("serve", home=stack.home)
    assert second.returncode == 1
    assert "already runs" in second.stderr
    assert stack.ready()


def test_a_port_in_use_is_named(stack, tmp_path):
    refused = run("serve", "--port", stack.state.ports["api"], home=tmp_path)
    assert refused.returncode == 1
    assert "Address already in use" in refused.stderr


@pytest.fixture
def ordinary_user():
    """A command's prefix, and a folder. Root's stand-in may read the installation, and no more."""
    with tempfile.TemporaryDirectory() as folder:
        prefix = []
        if os.geteuid() == 0:
            nobody = pwd.getpwnam("nobody")
            os.chown(folder, nobody.pw_uid, nobody.pw_gid)
            prefix = ["setpriv", f"--reuid={nobody.pw_uid}", f"--regid={nobody.pw_gid}"]
            reading = [f"--{kind}-caps=+dac_read_search" for kind in ("inh", "ambient")]
            prefix += ["--clear-groups", *reading]
        yield prefix, Path(folder)


def test_an_ordinary_users_home_outlives_hangs_sigkill_and_its_key(stack, ordinary_user):
    prefix, folder = ordinary_user
    settings = {
        "workers": 1,
        "triton_url": stack.servers()["triton_url"],
        "cache": Settings().cache,
    }
    home = folder / "a home {1...2}"
    with Served(home, prefix, hung_seconds=2, **settings) as first:
        assert f"Admin API key: {first.state.api_key}" in first.output
        assert 0 not in first.from_each_process(psutil.Process.uids)
        job_id = first.submit(einvoice("A-1"))
        result = first.result(job_id)
        assert stack.http.get(f"/v1/jobs/{job_id}").status_code == 404

        for name in ("postgres", "worker"):
            hung = first.process(name)
            with first.frozen(hung):
                later = first.submit(einvoice(name)) if name == "worker" else None
                eventually(lambda hung=hung: not is_alive(hung))
            eventually(first.ready)
        assert first.ended(later)["status"] == "succeeded"

        (key,) = first.http.get("/v1/keys").json()["keys"]
        first.http.delete(f"/v1/keys/{key['id']}").raise_for_status()
        first.stop(signal.SIGKILL)
    with Served(home, prefix, **settings) as second:
        assert second.state == replace(first.state, api_key=second.state.api_key) != first.state
        assert f"Admin API key: {second.state.api_key}" in second.output
        assert second.result(job_id) == result
    assert second.popen.returncode == 0
    assert "No stack runs" in run("status", home=home).stderr


def test_a_lone_api_is_ready_once_migrate_has_run_and_takes_its_key(apart):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    url = f"http://127.0.0.1:{port}"
    with subprocess.Popen([*TILTGRID, "api", f"--port={port}"], env=environment(**apart)) as api:
        try:
            listening = psutil.Process(api.pid).net_connections
            eventually(lambda: any(each.status == "LISTEN" for each in listening()))
            readiness = httpx.get(f"{url}/readyz", timeout=120, trust_env=False).json()
            assert "tiltgrid migrate" in readiness["postgres"]
            key = run("migrate", **apart).stdout.removeprefix("Admin API key: ")
            assert run("status", url=url, api_key=key).returncode == 0
        finally:
            api.terminate()
    again = run("migrate", **apart)
    assert (again.returncode, again.stdout) == (0, "")


def test_a_wrong_database_password_is_named(apart):
    url = re.sub(r":\w+@", ":hunter2@", apart["database_url"])
    with closing(Database(url)) as database, pytest.raises(UnavailableError) as error:
        database.check()
    assert str(error.value) == "Postgres is unavailable"
    assert "password authentication failed" in explained(error.value)
    assert "hunter2" not in explained(error.value)


def test_a_triton_that_never_answers_is_an_outage():
    with socket.create_server(("127.0.0.1", 0)) as silent:
        scorer = TritonScorer(f"127.0.0.1:{silent.getsockname()[1]}", seconds=0.2)
        with closing(scorer), pytest.raises(UnavailableError, match="DEADLINE_EXCEEDED"):
            scorer.check()
