"""Accepting a file: the original into the store, then the row, then the message."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, BinaryIO
from uuid import UUID

import structlog
from sqlalchemy import func
from sqlalchemy.dialects.postgresql import insert

from tiltgrid.document.errors import UnavailableError
from tiltgrid.jobs import admission, objects, originals
from tiltgrid.jobs.admission import Labels as Labels
from tiltgrid.jobs.admission import Sender as Sender
from tiltgrid.jobs.backends import Backends
from tiltgrid.jobs.objects import Reference
from tiltgrid.jobs.tables import Job
from tiltgrid.reading.budget import Budget
from tiltgrid.settings import Settings

log = structlog.get_logger(__name__)

_PLAIN = Labels()
_JOB = insert(Job).on_conflict_do_nothing().returning(Job)
_PUBLISHED_JOB = _JOB.values(published_at=func.now())


@dataclass(frozen=True)
class Intake:
    backends: Backends
    settings: Settings

    def upload(self, sender: Sender, source: str, file: BinaryIO, labels: Labels = _PLAIN) -> Job:
        content = hashlib.file_digest(file, "sha256").hexdigest()  # type: ignore[call-overload]
        size = file.seek(0, 2)
        Budget(self.settings.limits).check_size(size)

        def keep(job_id: UUID) -> int:
            file.seek(0)
            self.backends.store.put(job_id, file, size)
            return size

        return self._accept(sender, source, labels, ["upload", source, content], keep)

    def refer(self, sender: Sender, reference: Reference, labels: Labels = _PLAIN) -> Job:
        admission.check_bucket(self.settings, reference)
        request: list[Any] = ["object", reference.bucket, reference.key]
        request += [reference] if reference.is_pinned else []

        def keep(job_id: UUID) -> int:
            return objects.keep(self.backends.store, job_id, reference, self.settings.limits)

        return self._accept(sender, str(reference), labels, request, keep)

    def _accept(
        self,
        sender: Sender,
        source: str,
        labels: Labels,
        request: list[Any],
        keep: Callable[[UUID], int],
    ) -> Job:
        digest = admission.digest(*request, *([] if labels == _PLAIN else [labels]))
        row = admission.row(source, labels, **vars(sender), request_digest=digest)
        with self.backends.database.transaction() as session:
            if earlier := admission.earlier(session, Job, sender, digest):
                return earlier
            admission.check_requests(session, [labels])
            admission.check_room(session, self.settings, labels.lane)
            mark = originals.loosen(session, row["id"], originals.WRITING)
        at_once = labels.lane == "interactive"  # Bulk jobs wait their turn with the sweeper.
        row["size"] = keep(row["id"])
        with self.backends.database.transaction() as session:
            job: Job | None = session.scalar(_PUBLISHED_JOB if at_once else _JOB, row)
            if job:
                originals.fasten(session, mark)
                admission.count(session, [row])
        if job is None:  # A request with the same idempotency key overtook this one.
            self.backends.store.remove(row["id"])
            return self._accept(sender, source, labels, request, keep)
        log.info("job accepted", job_id=str(job.id), size=job.size)
        if at_once:
            with suppress(UnavailableError):  # The sweeper publishes it later.
                self.backends.broker.publish(job.id)
        return job
