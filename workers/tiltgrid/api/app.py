"""The application, and the server that runs it with the sweeper beside it."""

import socket
from importlib.metadata import version
from threading import Thread

import uvicorn
from fastapi import FastAPI

from tiltgrid.api import books, health, jobs, problems
from tiltgrid.api.context import Context
from tiltgrid.jobs import sweeper
from tiltgrid.jobs.backends import Backends
from tiltgrid.models.triton import TritonScorer
from tiltgrid.settings import Settings

_PROBE_SECONDS = 10

app = FastAPI(
    title="tiltgrid",
    version=version("tiltgrid"),
    exception_handlers=problems.HANDLERS,
    # Both pages load their scripts from a third party.
    docs_url=None,
    redoc_url=None,
)
app.include_router(jobs.router)
app.include_router(books.router)
app.include_router(health.router)


def run(settings: Settings, listener: socket.socket) -> None:
    backends = Backends.of(settings)
    triton = TritonScorer(settings.triton_url, _PROBE_SECONDS) if settings.triton_url else None
    app.state.context = Context(settings, backends, triton)
    arguments = (backends.database, backends.broker, settings.lease_seconds)
    Thread(target=sweeper.run, args=arguments, daemon=True).start()
    config = uvicorn.Config(app, log_config=None, access_log=False, timeout_graceful_shutdown=5)
    uvicorn.Server(config).run([listener])
