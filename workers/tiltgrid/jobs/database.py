"""Transactions on Postgres, each with a deadline."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from alembic import command
from alembic.config import Config
from psycopg.errors import UndefinedTable
from sqlalchemy import create_engine, exc, func, make_url, select, text
from sqlalchemy.orm import Session

from tiltgrid.document.errors import UnavailableError
from tiltgrid.settings import SettingsError

_MIGRATION_LOCK = 0x7467_0001


class Database:
    def __init__(self, url: str) -> None:
        if not url.startswith(("postgresql://", "postgres://", "postgresql+psycopg://")):
            raise SettingsError("TILTGRID_DATABASE_URL must begin with postgresql://")
        self._engine = create_engine(
            make_url(url).set(drivername="postgresql+psycopg"),
            hide_parameters=True,
            pool_pre_ping=True,
            pool_timeout=10,
            connect_args={
                "connect_timeout": 5,
                "tcp_user_timeout": 30_000,
                "keepalives_idle": 10,
                # The second keeps a frozen worker from holding its job's row lock.
                "options": "-c statement_timeout=30s -c idle_in_transaction_session_timeout=30s",
            },
        )

    @contextmanager
    def transaction(self) -> Iterator[Session]:
        try:
            with Session(self._engine, expire_on_commit=False) as session, session.begin():
                yield session
        except (exc.OperationalError, exc.TimeoutError) as error:
            outage = UnavailableError("Postgres is unavailable")
            # For the operator. It names hosts and users, so it stays out of the API's answers.
            outage.add_note(str(error.__cause__ or error).partition("\n")[0])
            raise outage from error
        except exc.ProgrammingError as error:
            if not isinstance(error.orig, UndefinedTable):
                raise
            raise UnavailableError("A table is missing; run `tiltgrid migrate`") from error

    def check(self) -> None:
        with self.transaction() as session:
            session.execute(text("SELECT FROM jobs LIMIT 0"))

    def migrate(self) -> None:
        """Bring the tables up to date. Several callers at once take turns."""
        with self.transaction() as session:
            session.execute(text("SET LOCAL statement_timeout = 0"))
            session.execute(select(func.pg_advisory_xact_lock(_MIGRATION_LOCK)))
            config = Config(attributes={"connection": session.connection()})
            folder = Path(__file__).with_name("migrations")
            config.set_main_option("script_location", str(folder).replace("%", "%%"))
            command.upgrade(config, "head")

    def close(self) -> None:
        self._engine.dispose()
