"""Transactions on Postgres, each with a deadline."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import psycopg
from alembic import command
from alembic.config import Config
from psycopg import errors, sql
from sqlalchemy import create_engine, exc, func, make_url, select, text
from sqlalchemy.orm import Session

from tiltgrid.document.errors import UnavailableError
from tiltgrid.jobs.connection import PING_SECONDS, STATEMENT_SECONDS, Connection
from tiltgrid.settings import SettingsError

_MIGRATIONS = Path(__file__).with_name("migrations")
NEWEST = max(file.name.partition("_")[0] for file in _MIGRATIONS.glob("versions/[0-9]*.py"))
_MIGRATION_LOCK = 0x7467_0001
_OUTDATED = "The tables are missing or out of date; run `tiltgrid migrate`"
_OPTIONS: dict[str, Any] = {
    "connect_timeout": PING_SECONDS,
    "tcp_user_timeout": 30_000,
    "keepalives_idle": 10,
    # The second keeps a frozen worker from holding its job's row lock.
    "options": f"-c statement_timeout={STATEMENT_SECONDS}s"
    " -c idle_in_transaction_session_timeout=20s",
}


class Database:
    def __init__(self, url: str) -> None:
        if not url.startswith(("postgresql://", "postgres://", "postgresql+psycopg://")):
            raise SettingsError("TILTGRID_DATABASE_URL must begin with postgresql://")
        self._engine = create_engine(
            make_url(url).set(drivername="postgresql+psycopg"),
            creator=self._connect,
            hide_parameters=True,
            pool_pre_ping=True,
            pool_size=10,
            pool_timeout=10,
        )

    @contextmanager
    def transaction(self) -> Iterator[Session]:
        try:
            with Session(self._engine, expire_on_commit=False) as session, session.begin():
                yield session
        except exc.TimeoutError as error:
            raise _outage(error) from error
        except exc.DBAPIError as error:
            if isinstance(error.orig, errors.UndefinedTable | errors.UndefinedColumn):
                raise UnavailableError(_OUTDATED) from error
            if error.connection_invalidated or _may_pass(error.orig):
                raise _outage(error.orig or error) from error
            raise

    def notifications(self, channel: str) -> Iterator[str | None]:
        """None as soon as it listens, and then each payload, on a connection of its own."""
        try:
            with self._connect() as connection:
                connection.autocommit = True
                listen = sql.SQL("LISTEN {}").format(sql.Identifier(channel))
                connection.execute(listen)
                yield None
                while True:
                    yield from (note.payload for note in connection.notifies(timeout=30))
                    connection.execute(listen)  # Finds out if the server is still there.
        except psycopg.Error as error:
            raise _outage(error) from error

    def check(self) -> None:
        with self.transaction() as session:
            state = "SELECT max(version_num), pg_is_in_recovery() FROM alembic_version"
            version, standby = session.execute(text(state)).one()
        if (version or "") < NEWEST:
            raise UnavailableError(_OUTDATED)
        if standby:
            raise UnavailableError("Postgres is a standby, and takes no writes")

    def migrate(self, revision: str = "head") -> None:
        """Bring the tables up to date. Several callers at once take turns."""
        with self.transaction() as session:
            pooled = session.connection().connection
            assert isinstance(pooled.driver_connection, Connection)
            pooled.driver_connection.patient = True
            pooled.detach()
            session.execute(text("SET LOCAL statement_timeout = 0"))
            session.execute(select(func.pg_advisory_xact_lock(_MIGRATION_LOCK)))
            config = Config(attributes={"connection": session.connection()})
            config.set_main_option("script_location", str(_MIGRATIONS).replace("%", "%%"))
            command.upgrade(config, revision)

    def close(self) -> None:
        self._engine.dispose()

    def _connect(self) -> Connection:
        arguments, named = self._engine.dialect.create_connect_args(self._engine.url)
        return Connection.connect(*arguments, **dict(named) | _OPTIONS)


def _may_pass(error: BaseException | None) -> bool:
    # A value that is too large for Postgres counts as operational there, and would never fit.
    passing = psycopg.OperationalError | errors.ReadOnlySqlTransaction
    return isinstance(error, passing) and not isinstance(error, errors.ProgramLimitExceeded)


def _outage(cause: BaseException) -> UnavailableError:
    outage = UnavailableError("Postgres is unavailable")
    # For the operator. It names hosts and users, so it stays out of the API's answers.
    outage.add_note(str(cause).partition("\n")[0])
    return outage
