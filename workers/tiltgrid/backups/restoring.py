"""A backup into an empty database. The tables come last, so a failed restore can be run again."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from uuid import UUID

from sqlalchemy import inspect

from tiltgrid.backups import postgres_tools
from tiltgrid.backups.folder import BackupError, Folder, Manifest
from tiltgrid.erp import feed
from tiltgrid.jobs import tls
from tiltgrid.jobs.database import NEWEST, Database
from tiltgrid.jobs.store import Store
from tiltgrid.settings import Settings


def restore(settings: Settings, folder: Folder) -> Manifest:
    manifest = folder.verified()
    if manifest.migration > NEWEST:
        raise BackupError(f"A newer tiltgrid made {folder.path}; restore it with that one")
    with (
        closing(Database(tls.database_url(settings))) as database,
        closing(Store(settings)) as store,
    ):
        with database.transaction() as session:
            if inspect(session.connection()).get_table_names():
                raise BackupError(
                    "The database has tables already. Restore into an empty one, before "
                    "`tiltgrid migrate` has run on it, or into a new TILTGRID_HOME."
                )
        store.create_buckets([settings.bucket])

        def put(job_id: UUID) -> None:
            path = folder.original(job_id)
            with path.open("rb") as file:
                store.put(job_id, file, path.stat().st_size)

        with ThreadPoolExecutor(4) as pool:
            list(pool.map(put, manifest.originals))
        options = ("--single-transaction", "--no-owner", "--no-privileges", "--no-comments")
        postgres_tools.run(settings, "pg_restore", *options, "--", str(folder.dump))
        with database.transaction() as session:
            feed.outrun_cursors(session)
        database.migrate()
    return manifest
