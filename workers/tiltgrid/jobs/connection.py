"""A connection to Postgres that gives up on a silent server."""

import time
from typing import Any, TypeVar

import psycopg
from psycopg.abc import PQGen

T = TypeVar("T")

PING_SECONDS = 5
STATEMENT_SECONDS = 30


class Connection(psycopg.Connection[Any]):
    """A frozen Postgres enforces no timeout of its own, and its kernel keeps the socket alive."""

    patient = False

    def wait(self, gen: PQGen[T], interval: float = 0.1, timeout: float | None = None) -> T:
        if timeout is not None or self.patient:
            return super().wait(gen, interval, timeout)
        # Only the pool's pings and LISTEN run outside a transaction.
        seconds = PING_SECONDS + (0 if self.autocommit else STATEMENT_SECONDS)
        started = time.monotonic()
        try:
            return super().wait(gen, interval, seconds)
        except psycopg.OperationalError as error:
            if time.monotonic() - started < seconds:
                raise
            self.pgconn.finish()
            raise psycopg.OperationalError(f"No answer within {seconds} s") from error
