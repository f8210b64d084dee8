import socket
from contextlib import closing
from threading import Thread

import httpx
import psycopg
import pytest
import uvicorn

from tests.books import Books
from tiltgrid.api.app import app
from tiltgrid.api.context import Context
from tiltgrid.jobs import keys
from tiltgrid.jobs.backends import Backends
from tiltgrid.settings import Settings

TABLES = (
    "jobs",
    "fingerprints",
    "webhooks",
    "master_keys",
    "master_records",
    "master_lists",
    "policy",
)


@pytest.fixture(scope="session")
def context(stack):
    """A database of its own, as master data would hold the other tests' bills."""
    servers = stack.servers()
    with psycopg.connect(servers["database_url"], autocommit=True) as connection:
        connection.execute("DROP DATABASE IF EXISTS books")
        connection.execute("CREATE DATABASE books")
    url = servers["database_url"].removesuffix("postgres") + "books"
    settings = Settings(**servers | {"database_url": url})
    with closing(Backends.of(settings)) as backends:
        backends.database.migrate()
        with backends.database.transaction() as session:
            for scope in ("ingest", "read", "review", "erp", "admin"):
                keys.add(session, f"the {scope} key", scope, [scope])
        yield Context(settings, backends, None)


@pytest.fixture
def books(context):
    books = Books(context.backends.database)
    books.sql("; ".join(f"DELETE FROM {table}" for table in TABLES))
    return books


@pytest.fixture(scope="module")
def url(context):
    """The API on these books. Each API key is the name of its scope."""
    app.state.context = context
    server = uvicorn.Server(uvicorn.Config(app, log_config=None, ws="none"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = Thread(target=server.run, args=([listener],))
        address = f"http://127.0.0.1:{listener.getsockname()[1]}"
        thread.start()
        yield address
        server.should_exit = True
        thread.join()


@pytest.fixture
def http(books, url):
    headers = {"Authorization": "Bearer admin"}
    with httpx.Client(
        base_url=f"{url}/v1", headers=headers, trust_env=False, timeout=120
    ) as client:
        yield client
