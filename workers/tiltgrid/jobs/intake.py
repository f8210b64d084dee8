"""Accepting a file: the original into the store, then the row, then the message."""

import hashlib
import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import BinaryIO
from uuid import UUID, uuid4

import structlog
from sqlalchemy import func, select
from sqlalchemy.dialects.postgresql import insert

from tiltgrid.document.errors import UnavailableError
from tiltgrid.jobs.backends import Backends
from tiltgrid.jobs.errors import BucketNotAllowedError, KeyReusedError
from tiltgrid.jobs.tables import Job
from tiltgrid.reading.budget import Budget
from tiltgrid.settings import Settings

log = structlog.get_logger(__name__)


@dataclass(frozen=True)
class Sender:
    api_key_id: UUID
    idempotency_key: str | None = None


@dataclass(frozen=True)
class Intake:
    backends: Backends
    settings: Settings

    def upload(self, sender: Sender, source: str, file: BinaryIO) -> Job:
        content = hashlib.file_digest(file, "sha256").hexdigest()  # type: ignore[call-overload]
        size = file.seek(0, 2)
        Budget(self.settings.limits).check_size(size)

        def keep(job_id: UUID) -> int:
            file.seek(0)
            self.backends.store.put(job_id, file, size)
            return size

        return self._accept(sender, source, _digest("upload", source, content), keep)

    def refer(self, sender: Sender, bucket: str, key: str) -> Job:
        if bucket not in self.settings.source_buckets:
            raise BucketNotAllowedError(f"{bucket} is not among TILTGRID_SOURCE_BUCKETS")

        def keep(job_id: UUID) -> int:
            found = self.backends.store.find(bucket, key)
            size = found.size or 0
            Budget(self.settings.limits).check_size(size)
            self.backends.store.copy(job_id, found)
            return size

        return self._accept(sender, f"{bucket}/{key}", _digest("object", bucket, key), keep)

    def _accept(
        self, sender: Sender, source: str, digest: bytes, keep: Callable[[UUID], int]
    ) -> Job:
        if earlier := self._earlier(sender, digest):
            return earlier
        job_id = uuid4()
        row = insert(Job).values(
            **vars(sender),
            id=job_id,
            status="queued",
            source=source,
            size=keep(job_id),
            request_digest=digest,
            published_at=func.now(),
        )
        with self.backends.database.transaction() as session:
            job: Job | None = session.scalar(row.on_conflict_do_nothing().returning(Job))
        if job is None:  # A request with the same idempotency key overtook this one.
            self.backends.store.remove(job_id)
            return self._accept(sender, source, digest, keep)
        log.info("job accepted", job_id=str(job_id), size=job.size)
        with suppress(UnavailableError):  # The sweeper publishes it later.
            self.backends.broker.publish(job_id)
        return job

    def _earlier(self, sender: Sender, digest: bytes) -> Job | None:
        if sender.idempotency_key is None:
            return None
        with self.backends.database.transaction() as session:
            job = session.scalar(select(Job).filter_by(**vars(sender)))
        if job and job.request_digest != digest:
            raise KeyReusedError("This Idempotency-Key was first sent with another request")
        return job


def _digest(*parts: str) -> bytes:
    return hashlib.sha256(json.dumps(parts).encode()).digest()
