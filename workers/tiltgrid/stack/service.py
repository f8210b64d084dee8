"""The whole service in one home: a private server for each URL that the settings lack."""

import json
import os
import socket
import sys
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import httpx
import structlog

from tiltgrid.document.errors import UnavailableError
from tiltgrid.home import CLIENT_FILE, write_private
from tiltgrid.jobs import keys
from tiltgrid.jobs.backends import Backends
from tiltgrid.jobs.progress import Progress
from tiltgrid.listener import listen
from tiltgrid.models.tilt.weights import SHIPPED_TILT, TiltConfig
from tiltgrid.models.weights import SHIPPED, ModelConfig, base_model_folder
from tiltgrid.settings import Settings
from tiltgrid.stack import downloads, minio, postgres, probes, redis, triton
from tiltgrid.stack.state import LOOPBACK, State, locked
from tiltgrid.stack.supervisor import Program, Supervisor

log = structlog.get_logger(__name__)


@dataclass(frozen=True, kw_only=True)
class Service:
    url: str
    api_key: str
    new_key: bool
    triton_metrics_url: str | None
    supervisor: Supervisor


@contextmanager
def running(given: Settings, port: int | None = None) -> Iterator[Service]:
    """Yields once /readyz answers, and stops everything afterwards."""
    with ExitStack() as stack:
        stack.enter_context(locked(given.home))
        supervisor = stack.enter_context(closing(Supervisor(given.home, given.hung_seconds)))
        state = State.load(given.home)
        # Held here and lent to the API, so that requests wait while that restarts.
        listener = stack.enter_context(
            state.listen("api", given.host) if port is None else listen(given.host, port)
        )
        state.ports["api"] = listener.getsockname()[1]
        state.choose_private_ports()
        state.save(given.home)

        settings = with_private_servers(given, state)
        backends = stack.enter_context(closing(Backends.of(settings)))
        for server in _private_servers(given, state):
            supervisor.start(server)
        _prepare(supervisor, given, settings, backends)
        replaced = _register_key(backends, state, given.home)
        for role in _roles(settings, backends, listener):
            supervisor.start(role)
        url = _url(listener)
        supervisor.wait_until(lambda: _check_ready(url))

        client_file = given.home / CLIENT_FILE
        new_key = replaced or not client_file.exists()
        write_private(client_file, json.dumps({"url": url, "api_key": state.api_key}) + "\n")
        # Afterwards the port may be anyone's, and the key must not be sent to it.
        stack.callback(write_private, client_file, "{}\n")
        own_triton = settings.triton_url != given.triton_url
        yield Service(
            url=url,
            api_key=state.api_key,
            new_key=new_key,
            triton_metrics_url=triton.metrics_url(state) if own_triton else None,
            supervisor=supervisor,
        )


def with_private_servers(given: Settings, state: State) -> Settings:
    """The settings, with a private server named for each URL that they lack."""
    named: dict[str, Any] = {
        "database_url": given.database_url or postgres.url(state),
        "redis_url": given.redis_url or redis.url(state),
        "triton_url": given.triton_url or (None if triton.obstacle() else triton.url(state)),
    }
    if not given.s3_url:
        named |= {
            "s3_url": minio.url(state),
            "s3_access_key": minio.USER,
            "s3_secret_key": state.minio_password,
            "s3_region": minio.REGION,
            "source_buckets": given.source_buckets or (minio.INBOX,),
        }
    return Settings.load(**dict(given) | named)


def _private_servers(given: Settings, state: State) -> list[Program]:
    needed = ((postgres, given.database_url), (redis, given.redis_url), (minio, given.s3_url))
    servers: list[Program] = [
        server.program(downloads.servers(given.cache), given.home, state)
        for server, url in needed
        if not url
    ]
    if not given.triton_url:
        # These fail here with their cause, rather than in a log.
        ModelConfig.load(given.weights or SHIPPED)
        base_model_folder()
        TiltConfig.load(given.tilt_weights or SHIPPED_TILT).base_model.folder()
        if obstacle := triton.obstacle():
            log.warning(f"Workers run the models in process. Triton cannot run here: {obstacle}")
        else:
            servers.append(triton.program(given, state))
    return servers


def _prepare(
    supervisor: Supervisor, given: Settings, settings: Settings, backends: Backends
) -> None:
    def patience(own: object) -> float:
        return 10 if own else 600  # A server of the user's should be up; ours may be recovering.

    supervisor.wait_until(backends.database.migrate, patience(given.database_url))
    sources = [*settings.source_buckets, *(place.partition("/")[0] for place in settings.watch)]
    buckets = [settings.bucket, *(() if given.s3_url else sources)]
    supervisor.wait_until(lambda: backends.store.create_buckets(buckets), patience(given.s3_url))
    supervisor.wait_until(backends.broker.waiting, patience(given.redis_url))


def _register_key(backends: Backends, state: State, home: Path) -> bool:
    """True if the home's admin key was revoked, and so has been replaced."""
    with backends.database.transaction() as session:
        if not keys.add(session, "admin", state.api_key, ["admin"]).revoked_at:
            return False
        state.api_key = keys.generate()
        state.save(home)
        keys.add(session, "admin", state.api_key, ["admin"])
    return True


def _roles(settings: Settings, backends: Backends, listener: socket.socket) -> list[Program]:
    tiltgrid = [sys.executable, "-P", "-m", "tiltgrid"]
    environment = dict(os.environ) | settings.variables()
    return [
        Program(
            name="worker",
            command=[*tiltgrid, "worker"],
            environment=environment,
            own_log=False,
            grace_seconds=settings.drain_seconds + 10,
            probe=partial(probes.worker, Progress(backends, settings.lease_seconds)),
        ),
        Program(
            name="api",
            command=[*tiltgrid, "api", f"--fd={listener.fileno()}"],
            environment=environment,
            options={"pass_fds": [listener.fileno()]},
            own_log=False,
            probe=partial(probes.http, f"{_url(listener)}/healthz"),
        ),
    ]


def _url(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    reachable = {"0.0.0.0": LOOPBACK, "::": "::1"}.get(host, host)
    return str(httpx.URL(scheme="http", host=reachable, port=port))


def _check_ready(url: str) -> None:
    if not (answer := probes.http(f"{url}/readyz", 20)).is_success:
        raise UnavailableError(f"The service is not ready: {answer.text}")
