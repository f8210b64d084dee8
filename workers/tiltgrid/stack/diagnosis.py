"""What `tiltgrid doctor` tests: as much as this machine's settings let it reach."""

import shutil
import time
from contextlib import ExitStack, closing
from pathlib import Path

from tiltgrid.client import Client, RefusedError
from tiltgrid.document.errors import TiltgridError
from tiltgrid.home import CLIENT_FILE, read_json
from tiltgrid.jobs import readiness
from tiltgrid.jobs.backends import Backends
from tiltgrid.jobs.progress import Progress
from tiltgrid.models.weights import SHIPPED, ModelConfig
from tiltgrid.settings import Settings
from tiltgrid.stack.service import with_private_servers
from tiltgrid.stack.state import State

_FREE_BYTES = 10**9
_STALL_SECONDS = 3


def diagnose(given: Settings) -> dict[str, TiltgridError | None]:
    checks: dict[str, readiness.Check] = {
        "weights": lambda: ModelConfig.load(given.weights or SHIPPED),
        "disk": lambda: _check_disk(given.home),
    }
    local = bool(read_json(given.home / CLIENT_FILE))
    settings = with_private_servers(given, State.load(given.home)) if local else given
    with ExitStack() as stack:
        if settings.database_url:
            backends = stack.enter_context(closing(Backends.of(settings)))
            checks |= readiness.checks(backends, readiness.triton_of(settings))
            checks["workers"] = lambda: _check_workers(Progress(backends, settings.lease_seconds))
        return readiness.faults(checks | {"api": _check_api})


def _check_disk(home: Path) -> None:
    folder = next(folder for folder in (home, *home.parents) if folder.exists())
    if (free := shutil.disk_usage(folder).free) < _FREE_BYTES:
        raise TiltgridError(f"Only {free // 10**6} MB are free in {folder}")


def _check_workers(progress: Progress) -> None:
    progress.stalled()
    time.sleep(_STALL_SECONDS)
    if progress.stalled():
        raise TiltgridError(f"Jobs wait, and no worker has taken one in {_STALL_SECONDS} s")


def _check_api() -> None:
    with Client.from_environment() as client:
        client.patience = 0
        try:
            client.queue()
        except RefusedError as error:
            if error.code != "forbidden":  # A key with few scopes is a valid key.
                raise
        client.call("GET", "/readyz")
