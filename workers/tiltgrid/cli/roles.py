"""tiltgrid api, worker and migrate: the single roles, on servers that the settings name."""

import socket
from contextlib import closing
from typing import TYPE_CHECKING, Annotated

import typer

from tiltgrid.listener import API_PORT, listen

if TYPE_CHECKING:
    from tiltgrid.settings import Settings


def api(
    port: Annotated[int, typer.Option(min=1, max=65535)] = API_PORT,
    fd: Annotated[int | None, typer.Option(help="An inherited socket to serve on.")] = None,
) -> None:
    """Run the HTTP API, with the sweeper, watched prefixes and webhooks."""
    from tiltgrid.api.app import run

    settings = configured()
    run(settings, listen(settings.host, port) if fd is None else socket.socket(fileno=fd))


def worker() -> None:
    """Run a Celery worker."""
    from tiltgrid.jobs.worker import run

    run(configured())


def migrate() -> None:
    """Create or update the tables and the bucket. Prints an admin API key if there is none."""
    from tiltgrid.jobs import keys
    from tiltgrid.jobs.backends import Backends

    settings = configured()
    with closing(Backends.of(settings)) as backends:
        backends.database.migrate()
        backends.store.create_buckets([settings.bucket])
        with backends.database.transaction() as session:
            if not any("admin" in key.scopes for key in keys.valid(session)):
                key = keys.generate()
                keys.add(session, "admin", key, ["admin"])
                # Before the commit, so that no key exists that nobody has seen.
                print(f"Admin API key: {key}", flush=True)


def configured() -> "Settings":
    from tiltgrid import logs
    from tiltgrid.settings import Settings

    settings = Settings.load()
    logs.configure(settings.log_level)
    return settings
