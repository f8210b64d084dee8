"""A home: its lock, and the secrets and ports that it keeps from start to start."""

import fcntl
import json
import secrets
import socket
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import asdict, dataclass, field
from functools import partial
from pathlib import Path
from typing import Self

from tiltgrid.home import read_json, write_private
from tiltgrid.jobs import keys
from tiltgrid.listener import API_PORT, ListenError, listen
from tiltgrid.stack.errors import StackError

LOOPBACK = "127.0.0.1"
STATE_FILE = "stack.json"
_PRIVATE_PORTS = ("postgres", "redis", "minio", "triton", "triton_metrics")

_password = partial(secrets.token_hex, 24)


@dataclass(kw_only=True)
class State:
    api_key: str = field(default_factory=keys.generate)
    postgres_password: str = field(default_factory=_password)
    redis_password: str = field(default_factory=_password)
    minio_password: str = field(default_factory=_password)
    ports: dict[str, int] = field(default_factory=lambda: {"api": API_PORT})

    @classmethod
    def load(cls, home: Path) -> Self:
        return cls(**read_json(home / STATE_FILE))

    def save(self, home: Path) -> None:
        write_private(home / STATE_FILE, json.dumps(asdict(self), indent=2) + "\n")

    def choose_private_ports(self) -> None:
        with ExitStack() as held:  # Until all are chosen, so that they differ.
            for name in _PRIVATE_PORTS:
                held.enter_context(self.listen(name, LOOPBACK))

    def listen(self, name: str, host: str) -> socket.socket:
        """Listen on the port that `name` had last time or, if that is taken, on any other."""
        listener = None
        with suppress(ListenError):
            listener = listen(host, self.ports.get(name, 0))
        listener = listener or listen(host, 0)
        self.ports[name] = listener.getsockname()[1]
        return listener


@contextmanager
def locked(home: Path) -> Iterator[None]:
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    with (home / "lock").open("a") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise StackError(
                f"A stack already runs in {home}; set TILTGRID_HOME to start a second one"
            ) from None
        yield


def is_locked(home: Path) -> bool:
    with suppress(StackError), locked(home):
        return False
    return True
