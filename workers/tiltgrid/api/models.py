"""What the API answers, as published in schemas/."""

from dataclasses import fields
from datetime import datetime
from typing import Any, Literal, Self
from uuid import UUID

from pydantic import BaseModel, Field, create_model
from sqlalchemy.orm import Session

from tiltgrid.document.extraction import Document
from tiltgrid.jobs import batches
from tiltgrid.jobs.tables import Job
from tiltgrid.terms import UNFINISHED, Lane, Scope, Status


class Error(BaseModel):
    code: str
    message: str


class Event(BaseModel):
    at: datetime
    event: str
    code: str | None = Field(None, description="Of the error that caused it")
    by: str | None = Field(None, description="The name of the API key that asked for it")


class JobStatus(BaseModel):
    id: UUID
    status: Status
    source: str
    lane: Lane
    reference: str | None
    metadata: dict[str, Any]
    batch_id: UUID | None
    stage: str | None = Field(description="Where a running job is, as of the last second")
    attempts: int
    error: Error | None = Field(description="Why the job, or its reprocessing, gave no result")
    delayed_by: Error | None = Field(description="Why an unfinished job's last run did not end it")
    quarantined: bool = Field(description="It failed by crashing something, again and again")
    timings: dict[str, float] = Field(description="The seconds of the last run, by stage")
    history: list[Event] = Field(description="Its acceptance and the latest 50 events")
    created_at: datetime
    started_at: datetime | None
    finished_at: datetime | None

    @classmethod
    def of(cls, job: Job) -> Self:
        cause = job.error_code and {"code": job.error_code, "message": job.error_message}
        shown = {
            "metadata": job.meta,
            "error": cause if job.ended else None,
            "delayed_by": None if job.ended else cause,
            "history": [{"at": job.created_at, "event": "accepted"}, *job.history],
        }
        return cls.model_validate(dict(job) | shown)


class JobList(BaseModel):
    jobs: list[JobStatus]
    next: str | None = Field(description="The `cursor` of the next page, if there is one")


class BatchStatus(BaseModel):
    id: UUID
    created_at: datetime
    counts: dict[Status, int]
    ended: bool

    @classmethod
    def read(cls, session: Session, batch_id: UUID, owner: UUID | None = None) -> Self:
        batch, counts = batches.find(session, batch_id, owner), batches.progress(session, batch_id)
        ended = not any(counts[status] for status in UNFINISHED)
        return cls(id=batch.id, created_at=batch.created_at, counts=counts, ended=ended)


class AcceptedBatch(BatchStatus):
    job_ids: list[UUID] = Field(description="In the order of `items`")


class QueueStatus(BaseModel):
    counts: dict[Status, int]
    oldest_queued_seconds: float
    ended_by_minute: list[int] = Field(description="The last 15 minutes, ending with this one")


class Key(BaseModel):
    id: UUID
    name: str
    scopes: list[Scope]
    created_at: datetime


class CreatedKey(Key):
    key: str


class KeyList(BaseModel):
    keys: list[Key]


_DOCUMENT_KEYS: dict[str, Any] = {field.name: (field.type, ...) for field in fields(Document)}
del _DOCUMENT_KEYS["read_pages"]
_DOCUMENT_KEYS["decision"] = (Literal["approved", "review"], ...)
PublishedDocument = create_model("Document", **_DOCUMENT_KEYS)


class Result(BaseModel):
    """What was extracted from one file."""

    source: str
    error: Error | None
    documents: list[PublishedDocument]  # type: ignore[valid-type]


class ResultList(BaseModel):
    results: list[Result]
