"""Containers' commands as plain processes, with only the environment that their file gives them.

The containers' hosts become this one, their ports free ones, and their volumes folders.
"""

import os
import re
import shlex
import subprocess
import time
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from pathlib import Path

import httpx
import psycopg
from huggingface_hub.constants import HF_HUB_CACHE

from tests.deployment.tools import ROOT
from tests.served import TILTGRID, eventually
from tiltgrid.document.errors import UnavailableError
from tiltgrid.listener import listen
from tiltgrid.models.weights import BASE_MODELS
from tiltgrid.settings import Settings
from tiltgrid.stack import downloads, postgres, triton
from tiltgrid.stack.state import LOOPBACK, State
from tiltgrid.stack.supervisor import Supervisor

_PORTS = ("5432", "6379", "8000", "8001", "8002", "9000")


@contextmanager
def containers(folder):
    with closing(Supervisor(folder, hung_seconds=3600)) as supervisor:
        yield Containers(folder, supervisor)


class Containers:
    def __init__(self, folder, supervisor):
        self.folder, self._supervisor = folder, supervisor
        with ExitStack() as held:
            listeners = {port: held.enter_context(listen(LOOPBACK, 0)) for port in _PORTS}
            self.ports = {port: one.getsockname()[1] for port, one in listeners.items()}
        self.servers = downloads.servers(Settings().cache)
        state = State(ports={"triton": 0, "triton_metrics": 0})
        self._triton = triton.program(Settings(home=folder), state)
        self._image = self._make_image()

    def here(self, text):
        text = re.sub(r"\b(postgres|redis|minio|triton)(?=:\d)", "localhost", text)
        text = re.sub(rf"\b({'|'.join(_PORTS)})\b", lambda port: str(self.ports[port[0]]), text)
        text = re.sub(r"(^|=)(?=/(data|backups|etc/tiltgrid)\b)", rf"\1{self.folder}", text)
        return text.replace("0.0.0.0", LOOPBACK)

    def start(self, name, command, variables):
        command, environment = self._process(command, variables)
        # Like the private Triton, each is killed at the end, and leaves no shared memory.
        program = replace(self._triton, name=name, command=command, environment=environment)
        self._supervisor.start(replace(program, probe=None))

    def run(self, command, variables):
        command, environment = self._process(command, variables)
        return subprocess.run(command, env=environment, capture_output=True, text=True, timeout=600)

    def passes(self, command, variables):
        ended = self.run(command, variables)
        assert ended.returncode == 0, ended.stderr
        return ended.stdout

    def wait_for(self, command, variables):
        def check():
            if (ended := self.run(command, variables)).returncode:
                time.sleep(2)
                raise UnavailableError(ended.stderr)

        self._supervisor.wait_until(check)

    def start_postgres(self, password, *options, files=None):
        """In place of the official image's script, which makes the user and the database."""
        state = State(postgres_password=password, ports={"postgres": self.ports["5432"]})
        program = postgres.program(self.servers, self.folder, state)
        for name, content in (files or {}).items():
            (file := self.folder / "postgres" / name).write_bytes(content)
            file.chmod(0o600)
            os.chown(file, file.parent.stat().st_uid, -1)
        command = [*program.command, *options]
        self._supervisor.start(replace(program, command=command))
        self.wait_for(["pg_isready", "--host=127.0.0.1", "--port=5432"], {})
        with psycopg.connect(postgres.url(state), autocommit=True) as connection:
            connection.execute("CREATE DATABASE tiltgrid")

    def client(self, migrate_output):
        return httpx.Client(
            base_url=self.here("http://127.0.0.1:8000"),
            headers={"Authorization": f"Bearer {migrate_output.split()[-1]}"},
            timeout=120,
            trust_env=False,
        )

    def _process(self, command, variables):
        given = {name: self.here(value) for name, value in variables.items()}
        return [self.here(part) for part in command], self._image | given

    def _make_image(self):
        """The environment that stands for both images."""
        private = self._triton
        server = Path(private.command[0])
        programs = {
            "tiltgrid": TILTGRID,
            "python": TILTGRID[:1],
            "run-triton": [ROOT / "docker/run-triton"],
            "tritonserver": [
                server,
                f"--backend-directory={server.parents[1] / 'backends'}",
                f"--grpc-address={LOOPBACK}",
                f"--metrics-address={LOOPBACK}",
                "--allow-gpu-metrics=false",
                f"--backend-config=python,shm-region-prefix-name={private.shared_memory}",
            ],
        }
        (folder := self.folder / "bin").mkdir()
        for name, command in programs.items():
            (folder / name).write_text(f'#!/bin/sh\nexec {shlex.join(map(str, command))} "$@"\n')
            (folder / name).chmod(0o755)
        for model in BASE_MODELS:
            model.folder()
        kept = ("LD_LIBRARY_PATH", "PYTHONPATH", *(model.variable for model in BASE_MODELS))
        return {name: value for name, value in private.environment.items() if name in kept} | {
            "PATH": os.pathsep.join([str(folder), private.environment["PATH"], str(self.servers)]),
            "HOME": str(self.folder),
            "TMPDIR": str(self.folder),
            "HF_HUB_CACHE": HF_HUB_CACHE,
            "HF_HUB_OFFLINE": "1",
            "TILTGRID_CACHE": str(Settings().cache),
        }


def read_through(http, data):
    """The id of a job that has read `data`."""
    job = http.post("/v1/jobs", files={"file": ("bill.pdf", data)}).raise_for_status().json()
    eventually(lambda: http.get(f"/v1/jobs/{job['id']}").json()["finished_at"], pause=0.5)
    result = http.get(f"/v1/jobs/{job['id']}/result").raise_for_status().json()
    assert result["documents"], result
    return job["id"]
