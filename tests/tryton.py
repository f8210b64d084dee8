"""A real trytond with a small company in it, and the connector as a process.

Tryton is under the GPL, so it lives in a folder of its own and is only ever spoken to over HTTP.
"""

import json
import os
import shutil
import socket
import subprocess
import sys
import threading
from contextlib import closing, contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from zlib import crc32

import httpx

from tests import tryton_company
from tests.served import TILTGRID, environment, eventually
from tiltgrid.erp.tryton.rpc import Tryton
from tiltgrid.erp.tryton.settings import TrytonSettings
from tiltgrid.settings import Settings
from tiltgrid.stack.downloads import once

REQUIREMENTS = Path(__file__).parent / "fixtures" / "tryton-requirements.txt"
PASSWORD = "only-for-tests"
CONNECTOR = [*TILTGRID, "tryton"]


def _configure(folder, port=0):
    config = folder / "trytond.conf"
    config.write_text(
        f"[database]\nuri = sqlite://\npath = {folder}\n[web]\nlisten = 127.0.0.1:{port}\n"
    )
    return ["-c", config, "-d", "erp"]


def _install(folder):
    def run(*command):
        variables = os.environ | {"PYTHONPATH": "", "TRYTONPASSFILE": str(folder / "password")}
        subprocess.run(command, check=True, stdout=2, cwd=folder, env=variables)

    folder.mkdir()
    python = folder / "venv/bin/python"
    run(sys.executable, "-m", "venv", "--without-pip", "venv")
    run(sys.executable, "-m", "pip", "--python", python, "install", "-q", "-r", REQUIREMENTS)
    (folder / "password").write_text(PASSWORD)
    (folder / "erp.sqlite").touch()
    modules = ("-u", "account_invoice", "bank", "--activate-dependencies", "--email=a@a.example")
    run(folder / "venv/bin/trytond-admin", *_configure(folder), *modules)


def installed():
    """The programs, and a database with its modules set up, which each server copies."""
    version = crc32(REQUIREMENTS.read_bytes())
    return once(Settings().cache / f"tryton-{version:08x}", "Tryton", _install)


class Trytond:
    """`rpc` is logged in as the connector's user. tryton_company.py lists what is there."""

    def __init__(self, folder):
        self.folder, self.programs = folder, installed()
        shutil.copy(self.programs / "erp.sqlite", folder)
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        self.rpc = self.client()

    def __enter__(self):
        try:
            self.start()
            with closing(self.client(user="admin")) as admin:
                tryton_company.fill(admin, PASSWORD)
        except BaseException:
            self.__exit__()
            raise
        self.rpc.company = self.company = admin.company
        return self

    def __exit__(self, *_):
        self.rpc.close()
        self.stop()

    def start(self):
        log = self.folder / "trytond.log"
        command = [self.programs / "venv/bin/trytond", *_configure(self.folder, self.port)]
        with log.open("a") as output:
            variables = os.environ | {"PYTHONPATH": ""}
            self.popen = subprocess.Popen(command, env=variables, stdout=output, stderr=output)
        eventually(lambda: self.popen.poll() is not None or self._listens())
        assert self.popen.poll() is None, log.read_text()

    def stop(self):
        self.popen.kill()
        self.popen.wait()

    def settings(self, **changes):
        values = {"url": self.url, "database": "erp", "user": "tiltgrid", "password": PASSWORD}
        return values | changes

    def client(self, **changes):
        return Tryton(TrytonSettings(**self.settings(**changes)))

    def invoices(self, reference):
        """With their `attachments`."""
        fields = ("state", "total_amount", "tax_amount", "comment", "party.code", "currency.code")
        fields += ("company",)
        fields += ("invoice_date", "payment_term_date", "write_date", "taxes.amount")
        fields += tuple(f"lines.{name}" for name in ("description", "quantity", "unit_price"))
        fields += ("lines.amount", "lines.account.code", "lines.taxes.name")
        found = self.rpc.search("account.invoice", [("reference", "=", reference)], *fields)
        for invoice in found:
            domain = [("resource", "=", f"account.invoice,{invoice['id']}")]
            invoice["attachments"] = self.rpc.search("ir.attachment", domain, "name", "data")
        return found

    @contextmanager
    def connector(self, served, *arguments, **changes):
        """A running `tiltgrid tryton` between this Tryton and a `Served`."""
        settings = {f"tryton_{name}": value for name, value in self.settings(**changes).items()}
        variables = environment(url=served.url, api_key=served.state.api_key, **settings)
        command = [*CONNECTOR, *arguments]
        with subprocess.Popen(
            command, env=variables, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
        ) as process:
            try:
                yield process
            finally:
                process.kill()

    def connect(self, served, *arguments, **changes):
        """Runs the connector to its end: with `--once`, unless there are other arguments."""
        with self.connector(served, *arguments or ["--once"], **changes) as process:
            output, _ = process.communicate(timeout=300)
        assert process.returncode == 0, output
        return output

    @contextmanager
    def line(self, method="model.account.invoice.create"):
        """A `Line` to this Tryton that holds up the first call of `method`."""
        with Line(self.url, method) as line, line.http:
            threading.Thread(target=line.serve_forever, args=(0.01,), daemon=True).start()
            try:
                yield line
            finally:
                line.send.set()
                line.answer.set()
                line.shutdown()

    def _listens(self):
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.port)):
            return True


class Line(ThreadingHTTPServer):
    """Passes calls on. The held one goes to Tryton on `send`, and back to its caller on `answer`.

    To kill a connector after Tryton's commit: give it `url`, wait for `committed`, and kill it.
    """

    def __init__(self, target, method):
        super().__init__(("127.0.0.1", 0), _Relay)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.http, self.method = httpx.Client(base_url=target, timeout=120, trust_env=False), method
        self.arrived, self.send, self.committed, self.answer = (threading.Event() for _ in range(4))
        self.send.set()


class _Relay(BaseHTTPRequestHandler):
    def do_POST(self):
        line = self.server
        body = self.rfile.read(int(self.headers["Content-Length"]))
        held = json.loads(body)["method"] == line.method and not line.arrived.is_set()
        if held:
            line.arrived.set()
            line.send.wait()
        reply = line.http.post(self.path, content=body, headers=dict(self.headers))
        if held:
            line.committed.set()
            line.answer.wait()
        with suppress(ConnectionError):
            self.send_response(reply.status_code)
            self.end_headers()
            self.wfile.write(reply.content)

    def log_message(self, *_):
        pass
