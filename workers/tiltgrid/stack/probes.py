"""How the supervisor asks each program whether it still works."""

from contextlib import closing, suppress

import httpx
from psycopg import pq

from tiltgrid.document.errors import UnavailableError
from tiltgrid.jobs.progress import Progress
from tiltgrid.models.triton import TritonScorer

_SECONDS = 3


def postgres(host: str, port: int, user: str) -> None:
    """One that refuses connections is at work, as in recovery, and must not be killed."""
    where = f"host={host} port={port} user={user} dbname=postgres connect_timeout={_SECONDS}"
    if pq.PGconn.ping(where.encode()) == pq.Ping.NO_RESPONSE:
        raise UnavailableError("Postgres does not answer")


def http(url: str, seconds: float = _SECONDS) -> httpx.Response:
    try:
        # These addresses are plain HTTP, and loading the certificates takes far longer than a call.
        return httpx.get(url, timeout=seconds, trust_env=False, verify=False)
    except httpx.TransportError as error:
        raise UnavailableError(f"{url} does not answer") from error


def triton(url: str) -> None:
    with closing(TritonScorer(url, _SECONDS)) as scorer:
        scorer.check()


def worker(progress: Progress) -> None:
    stalled = False
    with suppress(UnavailableError):  # A server that is away is not the worker's fault.
        stalled = progress.stalled()
    if stalled:
        raise UnavailableError("The worker takes no jobs")
