"""A backup while the service runs.

An original never changes. It is stored before its job commits, and removed after that job's
deletion does. So a snapshot of Postgres names the originals to copy, and only a deletion that
follows the snapshot can take one away. The backup then moves on to a later snapshot.
"""

import os
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from uuid import UUID

from sqlalchemy import func, select, text
from sqlalchemy.orm import Session
from sqlmodel import col

from tiltgrid.backups import postgres_tools
from tiltgrid.backups.folder import Folder, Manifest, sha256
from tiltgrid.jobs import tls
from tiltgrid.jobs.database import Database
from tiltgrid.jobs.store import OriginalMissingError, Store
from tiltgrid.jobs.tables import Job
from tiltgrid.settings import Settings

# Each job's file in the backup by its digest, or None if the store did not have it.
_Copies = dict[UUID, str | None]


def save(settings: Settings, folder: Folder) -> Manifest:
    with (
        closing(Database(tls.database_url(settings))) as database,
        closing(Store(settings)) as store,
    ):
        with database.transaction() as session:
            kept = _with_originals(session)
        folder.create()
        copies = _copy(store, folder, kept)  # Ahead, so that the snapshot is held only briefly.
        while not (manifest := _snapshot(settings, database, store, folder, copies)):
            pass
    for erased in copies.keys() - manifest.originals.keys():
        folder.original(erased).unlink(missing_ok=True)
    os.sync()  # Or after a power cut the manifest could stand for files that were never written.
    folder.finish(manifest)
    return manifest


def _snapshot(
    settings: Settings, database: Database, store: Store, folder: Folder, copies: _Copies
) -> Manifest | None:
    """Adds to `copies`. None if an original is gone whose job may have been deleted meanwhile."""
    with database.transaction() as session:
        session.execute(text("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY"))
        session.execute(text("SET LOCAL idle_in_transaction_session_timeout = 0"))
        snapshot, now = session.execute(select(func.pg_export_snapshot(), func.now())).one()
        kept = _with_originals(session)
        latest = _copy(store, folder, kept - copies.keys())
        copies |= latest
        if None in latest.values():
            return None
        options = ("--format=custom", f"--snapshot={snapshot}", f"--file={folder.dump}")
        postgres_tools.run(settings, "pg_dump", *options)
        return Manifest(
            taken_at=now,
            migration=session.scalar(text("SELECT max(version_num) FROM alembic_version")),
            dump=sha256(folder.dump),
            originals={job_id: digest for job_id in kept if (digest := copies[job_id])},
            lost=[job_id for job_id in kept if not copies[job_id]],
        )


def _with_originals(session: Session) -> set[UUID]:
    return set(session.scalars(select(col(Job.id)).where(col(Job.origin).is_(None))))


def _copy(store: Store, folder: Folder, job_ids: Iterable[UUID]) -> _Copies:
    def copy(job_id: UUID) -> tuple[UUID, str | None]:
        try:
            folder.original(job_id).write_bytes(store.get(job_id))
        except OriginalMissingError:
            return job_id, None
        return job_id, sha256(folder.original(job_id))

    with ThreadPoolExecutor(4) as pool:
        return dict(pool.map(copy, job_ids))
