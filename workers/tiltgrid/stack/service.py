"""The whole service in one home: a private server for each URL that the settings lack."""

import json
import os
import socket
import sys
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from typing import Any

import httpx
import structlog

from tiltgrid.document.errors import UnavailableError
from tiltgrid.home import CLIENT_FILE, write_private
from tiltgrid.jobs import keys
from tiltgrid.jobs.backends import Backends
from tiltgrid.listener import listen
from tiltgrid.models.weights import SHIPPED, ModelConfig, base_model_folder
from tiltgrid.settings import Settings
from tiltgrid.stack import downloads, minio, postgres, redis, triton
from tiltgrid.stack.state import LOOPBACK, State, locked
from tiltgrid.stack.supervisor import Program, Supervisor

log = structlog.get_logger(__name__)


@dataclass(frozen=True, kw_only=True)
class Service:
    url: str
    api_key: str
    first_start: bool
    triton_metrics_url: str | None
    supervisor: Supervisor


@contextmanager
def running(given: Settings, port: int | None = None) -> Iterator[Service]:
    """Yields once /readyz answers, and stops everything afterwards."""
    with ExitStack() as stack:
        stack.enter_context(locked(given.home))
        supervisor = stack.enter_context(closing(Supervisor(given.home)))
        state = State.load(given.home)
        # Held here and lent to the API, so that requests wait while that restarts.
        listener = stack.enter_context(
            state.listen("api", given.host) if port is None else listen(given.host, port)
        )
        state.ports["api"] = listener.getsockname()[1]
        state.choose_private_ports()
        state.save(given.home)

        servers, settings = _servers(given, state)
        for server in servers:
            supervisor.start(server)
        _prepare(supervisor, given, settings, state.api_key)
        for role in _roles(settings, listener):
            supervisor.start(role)
        url = _url(listener)
        with httpx.Client(base_url=url, timeout=10, trust_env=False) as client:
            supervisor.wait_until(lambda: _check(client))

        client_file = given.home / CLIENT_FILE
        first_start = not client_file.exists()
        write_private(client_file, json.dumps({"url": url, "api_key": state.api_key}) + "\n")
        # Afterwards the port may be anyone's, and the key must not be sent to it.
        stack.callback(write_private, client_file, "{}\n")
        own_triton = settings.triton_url != given.triton_url
        yield Service(
            url=url,
            api_key=state.api_key,
            first_start=first_start,
            triton_metrics_url=triton.metrics_url(state) if own_triton else None,
            supervisor=supervisor,
        )


def _servers(given: Settings, state: State) -> tuple[list[Program], Settings]:
    """The private servers to run, and the settings that name them."""
    servers: list[Program] = []
    named: dict[str, Any] = {}
    if not given.database_url:
        servers.append(postgres.program(downloads.servers(given.cache), given.home, state))
        named["database_url"] = postgres.url(state)
    if not given.redis_url:
        servers.append(redis.program(downloads.servers(given.cache), given.home, state))
        named["redis_url"] = redis.url(state)
    if not given.s3_url:
        servers.append(minio.program(downloads.servers(given.cache), given.home, state))
        named |= {
            "s3_url": minio.url(state),
            "s3_access_key": minio.USER,
            "s3_secret_key": state.minio_password,
            "s3_region": minio.REGION,
            "source_buckets": given.source_buckets or (minio.INBOX,),
        }
    if not given.triton_url:
        # Both fail here with their cause, rather than in a log.
        ModelConfig.load(given.weights or SHIPPED)
        base_model_folder()
        if obstacle := triton.obstacle():
            log.warning(f"Workers run the models in process. Triton cannot run here: {obstacle}")
        else:
            servers.append(triton.program(given, state))
            named["triton_url"] = triton.url(state)
    return servers, Settings.load(**dict(given) | named)


def _prepare(supervisor: Supervisor, given: Settings, settings: Settings, api_key: str) -> None:
    def patience(own: object) -> float:
        return 10 if own else 600  # A server of the user's should be up; ours may be recovering.

    with closing(Backends.of(settings)) as backends:
        supervisor.wait_until(backends.database.migrate, patience(given.database_url))
        with backends.database.transaction() as session:
            keys.add(session, "admin", api_key, ["admin"])
        buckets = [settings.bucket, *(() if given.s3_url else settings.source_buckets)]
        supervisor.wait_until(
            lambda: backends.store.create_buckets(buckets), patience(given.s3_url)
        )
        supervisor.wait_until(backends.broker.waiting, patience(given.redis_url))


def _roles(settings: Settings, listener: socket.socket) -> list[Program]:
    tiltgrid = [sys.executable, "-P", "-m", "tiltgrid"]
    environment = dict(os.environ) | settings.variables()
    return [
        Program(
            name="worker",
            command=[*tiltgrid, "worker"],
            environment=environment,
            own_log=False,
            grace_seconds=settings.drain_seconds + 10,
        ),
        Program(
            name="api",
            command=[*tiltgrid, "api", f"--fd={listener.fileno()}"],
            environment=environment,
            options={"pass_fds": [listener.fileno()]},
            own_log=False,
        ),
    ]


def _url(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    reachable = {"0.0.0.0": LOOPBACK, "::": "::1"}.get(host, host)
    return str(httpx.URL(scheme="http", host=reachable, port=port))


def _check(client: httpx.Client) -> None:
    try:
        answer = client.get("/readyz")
    except httpx.TransportError as error:
        raise UnavailableError("The API does not answer") from error
    if not answer.is_success:
        raise UnavailableError(f"The service is not ready: {answer.text}")
