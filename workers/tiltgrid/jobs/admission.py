"""What every way into the queue shares: the sender's labels, the checks, and the new row."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from datetime import datetime
from typing import Any, TypeVar
from uuid import UUID, uuid4

from sqlalchemy import select
from sqlalchemy.orm import Session

from tiltgrid.document.errors import InputError
from tiltgrid.jobs import schemas, states, tallies
from tiltgrid.jobs.errors import BucketNotAllowedError, KeyReusedError, QueueFullError
from tiltgrid.jobs.objects import Reference
from tiltgrid.jobs.tables import Batch, Job
from tiltgrid.settings import Settings
from tiltgrid.terms import Lane

Accepted = TypeVar("Accepted", Job, Batch)


@dataclass(frozen=True)
class Sender:
    api_key_id: UUID | None
    idempotency_key: str | None = None


@dataclass(frozen=True, kw_only=True)
class Labels:
    """What a sender says about a file. `reference` and `meta` are its own, and only kept."""

    lane: Lane = "interactive"
    reference: str | None = None
    meta: dict[str, Any] = field(default_factory=dict)
    engine: str = "bertgrid"
    schema_name: str | None = None
    questions: list[str] = field(default_factory=list)


def digest(*parts: object) -> bytes:
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=vars).encode()).digest()


def earlier(
    session: Session, kind: type[Accepted], sender: Sender, request_digest: bytes
) -> Accepted | None:
    """What the same request made before, if it has an idempotency key."""
    if sender.idempotency_key is None:
        return None
    found = session.scalar(select(kind).filter_by(**vars(sender)))
    if found and found.request_digest != request_digest:
        raise KeyReusedError("This Idempotency-Key was first sent with another request")
    return found


def check_bucket(settings: Settings, reference: Reference) -> None:
    if reference.bucket not in settings.source_buckets:
        raise BucketNotAllowedError(f"{reference.bucket} is not among TILTGRID_SOURCE_BUCKETS")


def check_requests(session: Session, all_labels: Iterable[Labels]) -> None:
    for engine, name, questions in {(x.engine, x.schema_name, (*x.questions,)) for x in all_labels}:
        schemas.request_of(session, engine, name, list(questions))


def check_room(session: Session, settings: Settings, lane: Lane) -> None:
    """Each lane has its own room, so a full bulk lane turns no interactive job away."""
    if tallies.one(session, f"unfinished/{lane}") >= settings.max_queued:
        raise QueueFullError(f"The {lane} lane holds its limit of {settings.max_queued} jobs")


def row(source: str, labels: Labels, **values: Any) -> dict[str, Any]:
    return {"id": uuid4(), "status": "queued", "source": source, **vars(labels), **values}


def unread(reference: Reference, error: InputError | None, now: datetime) -> dict[str, Any]:
    """The values of a job whose object is not copied yet, or could not be."""
    return {
        "origin": asdict(reference),
        "status": "failed" if error else "queued",
        "error_code": error and error.code,
        "error_message": error and str(error),
        "finished_at": error and now,
        "history": [states.event("failed", now, code=error.code)] if error else [],
    }


def count(session: Session, rows: Iterable[dict[str, Any]]) -> None:
    counts: Counter[str] = Counter()
    for values in rows:
        code = values.get("error_code")
        counts.update(
            ["jobs/failed", f"failures/{code}"] if code else [f"unfinished/{values['lane']}"]
        )
    tallies.add(session, counts)
