"""pg_dump and pg_restore, of the same release as the private Postgres."""

import os
import subprocess

from psycopg.conninfo import make_conninfo
from sqlalchemy import make_url
from sqlalchemy.dialects.postgresql.psycopg import PGDialect_psycopg

from tiltgrid.backups.folder import BackupError
from tiltgrid.jobs import tls
from tiltgrid.settings import Settings
from tiltgrid.stack import downloads


def run(settings: Settings, tool: str, *arguments: str) -> None:
    dialect = PGDialect_psycopg()  # type: ignore[no-untyped-call]
    _, named = dialect.create_connect_args(make_url(tls.database_url(settings)))  # type: ignore[no-untyped-call]
    # On the command line, any user could read the password.
    secret = {"PGPASSWORD": named.pop("password")} if "password" in named else {}
    program = downloads.servers(settings.cache) / tool
    command = [str(program), "--no-password", f"--dbname={make_conninfo(**named)}", *arguments]
    ended = subprocess.run(command, env=os.environ | secret, stderr=subprocess.PIPE, text=True)
    if ended.returncode:
        raise BackupError(f"{tool} failed: {ended.stderr.strip()}")
