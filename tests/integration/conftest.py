import io
from contextlib import ExitStack, closing
from threading import Thread
from uuid import uuid4

import httpx
import psycopg
import pytest
import uvicorn
from redis import Redis

from tests.served import Served
from tests.tryton import Trytond
from tiltgrid.api.app import app
from tiltgrid.api.context import Context
from tiltgrid.document.limits import Limits
from tiltgrid.extraction.isolated import Extractor, Recipe
from tiltgrid.jobs import keys, leases
from tiltgrid.jobs.backends import Backends
from tiltgrid.jobs.intake import Intake, Sender
from tiltgrid.jobs.runner import Runner
from tiltgrid.listener import listen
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
def do(queue):
    def in_a_transaction(function, *arguments):
        with queue.database.transaction() as session:
            return function(session, *arguments)

    return in_a_transaction


@pytest.fixture
def sender(do):
    return Sender(do(keys.add, "test", "key", ["admin"]).id)


@pytest.fixture
def accept(queue, apart, sender):
    """Makes a job in `queue` and returns its id."""
    intake = Intake(queue, Settings(**apart))
    return lambda data=b"bill", *labels: (
        intake.upload(sender, "bill.pdf", io.BytesIO(data), *labels).id
    )


@pytest.fixture
def finish(do):
    """Does a worker's part for a job in `queue`."""

    def run(job_id, documents=(), error=None):
        lease = do(leases.claim, job_id, uuid4(), 3600)
        return do(leases.fail, lease, error) if error else do(leases.succeed, lease, documents)

    return run


@pytest.fixture
def worker(queue):
    """Makes a function that runs a job of `queue` as a worker does, by a recipe."""
    with ExitStack() as stack:

        def make(**recipe):
            extractor = Extractor(Recipe(limits=Limits(), **recipe))
            return Runner(
                database=queue.database,
                store=queue.store,
                extractor=stack.enter_context(closing(extractor)),
                limits=Limits(),
                lease_seconds=3600,
                must_stop=lambda: False,
            ).run

        yield make


@pytest.fixture
def api_settings():
    return {}


@pytest.fixture
def api(queue, apart, sender, api_settings):
    """The API on `queue` with an admin key, in this process, and with nothing running beside it."""
    settings = Settings(**apart | {"source_buckets": "inbox"} | api_settings)
    app.state.context = Context(settings, queue, None)
    server = uvicorn.Server(uvicorn.Config(app, log_config=None, lifespan="off"))
    with listen("127.0.0.1", 0) as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        thread = Thread(target=server.run, args=[[listener]])
        thread.start()
        headers = {"Authorization": "Bearer key"}
        with httpx.Client(base_url=url, headers=headers, timeout=120, trust_env=False) as client:
            yield client
        app.state.context.endings.close()
        server.should_exit = True
        thread.join()


@pytest.fixture(scope="session")
def trytond(tmp_path_factory):
    with Trytond(tmp_path_factory.mktemp("tryton")) as server:
        yield server


@pytest.fixture(scope="session")
def service(trytond, tmp_path_factory):
    """Its own, as master data would hold the other tests' bills."""
    with Served(tmp_path_factory.mktemp("service") / "home", workers=1) as served:
        assert trytond.connect(served, "--master-data") == "companies: 1\nvendors: 2\n"
        yield served
