"""Many objects accepted at once. Each is pinned now, and copied by the worker that takes it."""

from collections.abc import Sequence
from datetime import timedelta
from uuid import UUID, uuid4

import structlog
from sqlalchemy import func, select
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session
from sqlmodel import col

from tiltgrid.document.errors import InputError
from tiltgrid.jobs import admission, objects
from tiltgrid.jobs.admission import Labels, Sender
from tiltgrid.jobs.backends import Backends
from tiltgrid.jobs.errors import UnknownBatchError
from tiltgrid.jobs.objects import Reference
from tiltgrid.jobs.tables import Batch, Job
from tiltgrid.settings import Settings
from tiltgrid.terms import STATUSES, Status

log = structlog.get_logger(__name__)

MAX_ITEMS = 1000


def accept(
    backends: Backends,
    settings: Settings,
    sender: Sender,
    items: Sequence[tuple[Reference, Labels]],
) -> Batch:
    """All or none become jobs. An object that is missing becomes a job that has failed."""
    references = [reference for reference, _ in items]
    for reference in references:
        admission.check_bucket(settings, reference)
    digest = admission.digest("batch", items)
    with backends.database.transaction() as session:
        if earlier := admission.earlier(session, Batch, sender, digest):
            return earlier
        admission.check_requests(session, (labels for _, labels in items))
        for lane in {labels.lane for _, labels in items}:
            admission.check_room(session, settings, lane)
    pins = objects.pinned(backends.store, references)
    with backends.database.transaction() as session:
        made = insert(Batch).values(id=uuid4(), **vars(sender), request_digest=digest)
        batch: Batch | None = session.scalar(made.on_conflict_do_nothing().returning(Batch))
        if batch:
            _add_jobs(session, batch, items, pins)
    if batch is None:  # A request with the same idempotency key overtook this one.
        return accept(backends, settings, sender, items)
    log.info("batch accepted", batch_id=str(batch.id), jobs=len(items))
    return batch


def find(session: Session, batch_id: UUID, owner: UUID | None = None) -> Batch:
    """With `owner`, another key's batch is as unknown as one that never was."""
    batch = session.get(Batch, batch_id)
    if batch is None or owner not in (None, batch.api_key_id):
        raise UnknownBatchError(f"There is no batch {batch_id}")
    return batch


def job_ids(session: Session, batch_id: UUID) -> list[UUID]:
    """In the order of the request."""
    jobs = select(col(Job.id)).filter_by(batch_id=batch_id).order_by(col(Job.created_at))
    return list(session.scalars(jobs))


def progress(session: Session, batch_id: UUID) -> dict[Status, int]:
    counts = select(col(Job.status), func.count()).filter_by(batch_id=batch_id).group_by("status")
    return dict.fromkeys(STATUSES, 0) | dict(session.execute(counts).all())


def _add_jobs(
    session: Session,
    batch: Batch,
    items: Sequence[tuple[Reference, Labels]],
    pins: Sequence[Reference | InputError],
) -> None:
    rows = []
    for position, ((reference, labels), pin) in enumerate(zip(items, pins, strict=True)):
        at = batch.created_at + timedelta(microseconds=position)  # Which keeps their order.
        found, error = (reference, pin) if isinstance(pin, InputError) else (pin, None)
        rows.append(
            admission.row(
                str(reference),
                labels,
                batch_id=batch.id,
                api_key_id=batch.api_key_id,
                created_at=at,
                queued_at=at,
                **admission.unread(found, error, at),
            )
        )
    session.connection().execute(insert(Job), rows)
    admission.count(session, rows)
