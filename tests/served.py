"""A real `tiltgrid serve`, and what tests do to it."""

import io
import json
import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
import psutil
from prometheus_client.parser import text_string_to_metric_families
from reportlab.pdfgen.canvas import Canvas

from tests.unit.einvoice.bills import ubl
from tiltgrid.client import Client
from tiltgrid.settings import Settings
from tiltgrid.stack import minio, postgres, redis, triton
from tiltgrid.stack.reaper import is_alive
from tiltgrid.stack.state import State

TILTGRID = [sys.executable, "-m", "tiltgrid"]
EXAMPLES = Path(__file__).parents[1] / "examples"


def environment(**settings):
    """The developer's own settings must not reach a test's stack; the downloads may."""
    kept = (
        "TILTGRID_CACHE",
        "TILTGRID_BASE_MODEL",
        "TILTGRID_TILT_BASE_MODEL",
        "TILTGRID_BFLOAT16",
        "TILTGRID_INT8",
    )
    plain = {k: v for k, v in os.environ.items() if not k.startswith("TILTGRID_") or k in kept}
    return plain | {f"TILTGRID_{name.upper()}": str(value) for name, value in settings.items()}


def run(*arguments, **settings):
    return subprocess.run(
        [*TILTGRID, *map(str, arguments)],
        env=environment(**settings),
        capture_output=True,
        text=True,
        timeout=600,
    )


def eventually(condition, seconds=180, pause=0.05):
    """The first true value of `condition`. The bound only keeps a broken test from hanging."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "The condition never held"
        time.sleep(pause)
    return value


def bill(number="A-1", pages=1):
    file = io.BytesIO()
    canvas = Canvas(file)
    for _ in range(pages):
        lines = ("Quillfeather Supplies Ltd", f"Invoice number: {number}", "Total: 12.50 EUR")
        for index, line in enumerate(lines):
            canvas.drawString(72, 760 - 24 * index, line)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def einvoice(number):
    return ubl().replace("R-2026/17", str(number)).encode()


def problem(answer):
    assert answer.headers["Content-Type"] == "application/problem+json"
    return answer.status_code, answer.json()["code"]


class Served:
    def __init__(self, home, prefix=(), **settings):
        self.home = home
        self.log = home.with_suffix(".log")
        with self.log.open("w") as log:
            self.popen = subprocess.Popen(
                [*prefix, *TILTGRID, "serve"],
                env=environment(home=home, **settings),
                stdout=log,
                stderr=log,
            )

    def __enter__(self):
        try:
            eventually(lambda: self.popen.poll() is not None or "is ready" in self.output, 1800)
            assert self.popen.poll() is None, self.output
        except BaseException:
            self.stop()
            raise
        self.state = State.load(self.home)
        self.url = f"http://127.0.0.1:{self.state.ports['api']}"
        self.http = httpx.Client(
            base_url=self.url,
            headers={"Authorization": f"Bearer {self.state.api_key}"},
            timeout=120,
            trust_env=False,
            limits=httpx.Limits(max_keepalive_connections=0),
        )
        return self

    def __exit__(self, *_):
        self.http.close()
        self.stop()

    def stop(self, how=signal.SIGTERM):
        """Stop `serve` and require that everything it started ends too."""
        if self.popen.poll() is None:
            family = self.family()
            self.popen.send_signal(how)
            self.popen.wait(180)
            eventually(lambda: not any(map(is_alive, family)))

    @property
    def output(self):
        return self.log.read_text()

    def servers(self):
        """The settings that name this stack's servers."""
        return {
            "database_url": postgres.url(self.state),
            "redis_url": redis.url(self.state),
            "s3_url": minio.url(self.state),
            "s3_access_key": minio.USER,
            "s3_secret_key": self.state.minio_password,
            "triton_url": triton.url(self.state),
        }

    def settings(self):
        return Settings(**self.servers())

    def client(self):
        return Client(self.url, self.state.api_key)

    def family(self):
        return psutil.Process(self.popen.pid).children(recursive=True)

    def from_each_process(self, ask):
        """All that `ask` lists for the stack's processes. Postgres's come and go meanwhile."""
        found = []
        for process in self.family():
            with suppress(psutil.NoSuchProcess):
                found += ask(process)
        return found

    def process(self, name):
        return psutil.Process(self._pid(name))

    def stub(self, model):
        """The process in which Triton runs a model."""
        stubs = self.process("triton").children()
        return next(stub for stub in stubs if f"/{model}/1/model.py" in " ".join(stub.cmdline()))

    def kill(self, name):
        """SIGKILL a program and wait until `serve` has started its successor."""
        process = self.process(name)
        process.kill()
        eventually(lambda: self._pid(name) != process.pid)

    @contextmanager
    def frozen(self, *processes):
        for process in processes:
            process.suspend()
        try:
            yield
        finally:
            for process in processes:
                with suppress(psutil.NoSuchProcess):
                    process.resume()

    def ready(self):
        return self.http.get("/readyz").is_success

    def post(self, content, name="bill.pdf", **request):
        return self.http.post("/v1/jobs", files={"file": (name, content)}, **request)

    def submit(self, data):
        return self.post(data).raise_for_status().json()["id"]

    def job(self, job_id):
        """Empty while Postgres is away."""
        answer = self.http.get(f"/v1/jobs/{job_id}")
        return {} if answer.status_code == 503 else answer.raise_for_status().json()

    def reaches(self, job_id, *statuses):
        return eventually(lambda: (job := self.job(job_id)).get("status") in statuses and job)

    def ended(self, job_id):
        return self.reaches(job_id, "succeeded", "failed")

    def result(self, job_id):
        self.ended(job_id)
        return self.http.get(f"/v1/jobs/{job_id}/result").raise_for_status().json()

    def triton_count(self, metric, model):
        text = httpx.get(triton.metrics_url(self.state), trust_env=False).text
        samples = (s for family in text_string_to_metric_families(text) for s in family.samples)
        return sum(s.value for s in samples if metric in s.name and s.labels["model"] == model)

    def _pid(self, name):
        return json.loads((self.home / "processes.json").read_text())[name]["pid"]
