"""Watched prefixes. They are listed whole each time, as a notification can be missed."""

from datetime import UTC, datetime
from itertools import islice

import structlog
from sqlalchemy import select
from sqlalchemy.dialects.postgresql import insert
from sqlmodel import col

from tiltgrid.document.errors import InputError
from tiltgrid.jobs import admission, objects, originals
from tiltgrid.jobs.admission import Labels
from tiltgrid.jobs.backends import Backends
from tiltgrid.jobs.objects import Reference
from tiltgrid.jobs.tables import Job, WatchedObject
from tiltgrid.settings import Settings

log = structlog.get_logger(__name__)

_LABELS = Labels(lane="bulk")


def scan(backends: Backends, settings: Settings, place: str) -> None:
    """Make one job for each object under `place` whose key and content have had none."""
    bucket, _, prefix = place.partition("/")
    listing = objects.listed(backends.store, bucket, prefix)
    while page := {_name(found): found for found in islice(listing, 1000)}:
        digest = col(WatchedObject.digest)
        with backends.database.transaction() as session:
            seen = set(session.scalars(select(digest).where(digest.in_(page))))
        for name, found in page.items():
            if name not in seen:
                _take(backends, settings, found, name)


def _name(found: Reference) -> bytes:
    return admission.digest(found.bucket, found.key, found.etag)


def _take(backends: Backends, settings: Settings, found: Reference, digest: bytes) -> None:
    row = admission.row(str(found), _LABELS)
    with backends.database.transaction() as session:
        admission.check_room(session, settings, _LABELS.lane)
        mark = originals.loosen(session, row["id"], originals.WRITING)
    try:
        row["size"] = objects.keep(backends.store, row["id"], found, settings.limits)
    except InputError as error:  # Nobody waits for an answer, so a failed job tells of it.
        row |= admission.unread(found, error, datetime.now(UTC))
    with backends.database.transaction() as session:
        first = insert(WatchedObject).values(digest=digest).on_conflict_do_nothing()
        if session.scalar(first.returning(col(WatchedObject.digest))) is None:
            return  # Another watcher was faster. This copy stays loose, and so goes.
        originals.fasten(session, mark)
        session.execute(insert(Job).values(row))
        admission.count(session, [row])
    log.info("job accepted", job_id=str(row["id"]), size=row.get("size"))
