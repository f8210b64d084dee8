"""Postgres and the object store without the service, whether or not `serve` runs."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from sqlalchemy import select

from tiltgrid.jobs import store
from tiltgrid.jobs.backends import Backends
from tiltgrid.settings import Settings
from tiltgrid.stack import downloads, minio, postgres
from tiltgrid.stack.service import with_private_servers
from tiltgrid.stack.state import State, is_locked, locked
from tiltgrid.stack.supervisor import Supervisor


@contextmanager
def reached(given: Settings) -> Iterator[Settings]:
    """Settings that name both. Private ones that are not running are started meanwhile."""
    needed = ((postgres, given.database_url), (minio, given.s3_url))
    private = [server for server, url in needed if not url]
    if not private:
        yield given
    elif is_locked(given.home):
        yield with_private_servers(given, State.load(given.home))
    else:
        with locked(given.home), closing(Supervisor(given.home)) as supervisor:
            state = State.load(given.home)
            state.choose_private_ports()
            state.save(given.home)
            for server in private:
                supervisor.start(server.program(downloads.servers(given.cache), given.home, state))
            settings = with_private_servers(given, state)
            supervisor.wait_until(lambda: _greet(settings), 120)
            yield settings


def _greet(settings: Settings) -> None:
    with closing(Backends.of(settings)) as backends, store.outages():
        backends.store.client.bucket_exists(settings.bucket)
        with backends.database.transaction() as session:
            session.execute(select(1))
