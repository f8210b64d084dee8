"""The application, and the server that runs it with the chores and the webhooks beside it."""

import gc
import socket
from importlib.metadata import version
from threading import Thread

import uvicorn
from fastapi import FastAPI

from tiltgrid.api import (
    batches,
    books,
    cookies,
    deployments,
    health,
    jobs,
    keys,
    problems,
    queue,
    results,
    session,
    stored_schemas,
)
from tiltgrid.api.context import Context
from tiltgrid.erp.webhooks import dispatcher
from tiltgrid.jobs import chores, readiness
from tiltgrid.jobs.backends import Backends
from tiltgrid.settings import Settings
from tiltgrid.web import site

app = FastAPI(
    title="tiltgrid",
    version=version("tiltgrid"),
    exception_handlers=problems.HANDLERS,
    # Both pages load their scripts from a third party.
    docs_url=None,
    redoc_url=None,
)
for resource in (
    jobs,
    results,
    batches,
    stored_schemas,
    queue,
    keys,
    session,
    deployments,
    books,
    health,
):
    app.include_router(resource.router)
site.mount(app)
app.add_middleware(cookies.uncached)


class _Server(uvicorn.Server):
    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        app.state.context.endings.close()  # Or long polls would be cut off with a 500.
        await super().shutdown(sockets)


def run(settings: Settings, listener: socket.socket) -> None:
    backends = Backends.of(settings)
    app.state.context = Context(settings, backends, readiness.triton_of(settings))
    chores.start(backends, settings)
    Thread(target=dispatcher.run, args=(backends.database,), daemon=True).start()
    config = uvicorn.Config(app, log_config=None, access_log=False, timeout_graceful_shutdown=5)
    gc.freeze()  # Or each large answer would set the collector to visit all that is imported.
    _Server(config).run([listener])
