"""The private Postgres."""

import os
import pwd
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from tiltgrid.stack import probes
from tiltgrid.stack.downloads import POSTGRES_MAJOR
from tiltgrid.stack.errors import StackError
from tiltgrid.stack.state import LOOPBACK, State
from tiltgrid.stack.supervisor import Program

_USER = "tiltgrid"
_ENVIRONMENT = {"LC_ALL": "C", "TZ": "UTC"}
_OPTIONS = {
    "listen_addresses": LOOPBACK,
    "unix_socket_directories": "",
    "max_connections": 500,
    # A failed statement and its details would put a document's values into the log.
    "log_min_error_statement": "panic",
    "log_error_verbosity": "terse",
}


def url(state: State) -> str:
    address = f"{LOOPBACK}:{state.ports['postgres']}"
    return f"postgresql://{_USER}:{state.postgres_password}@{address}/postgres"


def program(programs: Path, home: Path, state: State) -> Program:
    data = home / "postgres"
    if not data.exists():
        _initialise(programs, data, state.postgres_password)
    major = (data / "PG_VERSION").read_text().strip()
    if major != POSTGRES_MAJOR:
        raise StackError(f"{data} holds data of Postgres {major}, not {POSTGRES_MAJOR}")
    path, options = _access(data)
    settings = _OPTIONS | {"port": state.ports["postgres"]}
    return Program(
        name="postgres",
        command=[programs / "postgres", "-D", path, *(f"--{k}={v}" for k, v in settings.items())],
        environment=_ENVIRONMENT,
        options=options,
        stop_signal=signal.SIGINT,  # Does not wait for clients to leave.
        grace_seconds=60,
        probe=lambda: probes.postgres(LOOPBACK, state.ports["postgres"], _USER),
    )


def _access(data: Path) -> tuple[Path, dict[str, Any]]:
    """The path by which Postgres reaches `data`, and the arguments of Popen to run it with.

    Postgres refuses root, so it then runs as nobody. The folders above `data` stay closed to that
    user: the process starts inside `data`, and names it by its working directory.
    """
    if os.geteuid() != 0:
        return data, {}
    nobody = pwd.getpwnam("nobody")
    os.chown(data, nobody.pw_uid, nobody.pw_gid)
    identity = {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
    return Path("/proc/self/cwd"), identity | {"cwd": data}


def _initialise(programs: Path, data: Path, password: str) -> None:
    fresh = data.with_suffix(".new")  # Renamed at the end, so `data` is never half made.
    shutil.rmtree(fresh, ignore_errors=True)
    fresh.mkdir(mode=0o700)
    path, options = _access(fresh)
    arguments = ["--encoding=UTF8", "--auth=scram-sha-256", "--pwfile=/dev/stdin"]
    with tempfile.TemporaryFile() as secret:
        secret.write(password.encode())
        secret.seek(0)
        os.fchown(secret.fileno(), fresh.stat().st_uid, -1)
        try:
            subprocess.run(
                [programs / "initdb", "-D", path, "-U", _USER, *arguments],
                env=_ENVIRONMENT,
                stdin=secret,
                capture_output=True,
                text=True,
                check=True,
                **options,
            )
        except subprocess.CalledProcessError as error:
            raise StackError(f"Postgres could not set up {data}: {error.stderr}") from error
        except PermissionError as error:
            raise StackError(
                f"Postgres's user may not run {programs}; set TILTGRID_CACHE to an open folder"
            ) from error
    fresh.rename(data)
