import io
from contextlib import closing

import psycopg
import pytest
from redis import Redis

from tiltgrid.jobs import keys
from tiltgrid.jobs.backends import Backends
from tiltgrid.jobs.intake import Intake, Sender
from tiltgrid.settings import Settings


@pytest.fixture
def backends(stack):
    """The shared stack's own tables, bucket and queue."""
    with closing(Backends.of(stack.settings())) as backends:
        yield backends


@pytest.fixture(scope="session")
def _second_database(stack):
    with psycopg.connect(stack.servers()["database_url"], autocommit=True) as connection:
        connection.execute("CREATE DATABASE apart")


@pytest.fixture
def apart(stack, _second_database):
    """Settings for an empty database and queue on the shared servers, which no worker serves."""
    servers = stack.servers()
    database_url = servers["database_url"].removesuffix("postgres") + "apart"
    redis_url = servers["redis_url"].removesuffix("0") + "1"
    with psycopg.connect(database_url) as connection, Redis.from_url(redis_url) as redis:
        connection.execute("DROP SCHEMA public CASCADE; CREATE SCHEMA public")
        redis.flushdb()
    return servers | {"database_url": database_url, "redis_url": redis_url}


@pytest.fixture
def queue(apart):
    with closing(Backends.of(Settings(**apart))) as backends:
        backends.database.migrate()
        yield backends


@pytest.fixture
def accept(queue, apart):
    """Makes a job in `queue` and returns its id."""
    with queue.database.transaction() as session:
        keys.add(session, "test", "key", ["admin"])
        sender = Sender(keys.find(session, "key").id)
    intake = Intake(queue, Settings(**apart))
    return lambda: intake.upload(sender, "bill.pdf", io.BytesIO(b"bill")).id
