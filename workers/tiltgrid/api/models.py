"""What the API answers, as published in schemas/."""

from dataclasses import fields
from datetime import datetime
from typing import Any, Literal, Self
from uuid import UUID

from pydantic import BaseModel, Field, create_model

from tiltgrid.document.extraction import Document
from tiltgrid.jobs.tables import Job, Status


class Error(BaseModel):
    code: str
    message: str


class JobStatus(BaseModel):
    id: UUID
    status: Status
    source: str
    attempts: int
    error: Error | None = Field(description="Why the job failed")
    delayed_by: Error | None = Field(description="Why an unfinished job's last run did not end it")
    created_at: datetime
    started_at: datetime | None
    finished_at: datetime | None

    @classmethod
    def of(cls, job: Job) -> Self:
        cause = (
            Error(code=job.error_code, message=job.error_message or "") if job.error_code else None
        )
        final = job.status == "failed"
        return cls(**dict(job), error=cause if final else None, delayed_by=None if final else cause)


class JobList(BaseModel):
    jobs: list[JobStatus]


_DOCUMENT_KEYS: dict[str, Any] = {field.name: (field.type, ...) for field in fields(Document)}
del _DOCUMENT_KEYS["read_pages"]
_DOCUMENT_KEYS["decision"] = (Literal["approved", "review"], ...)
_Document = create_model("Document", **_DOCUMENT_KEYS)


class Result(BaseModel):
    """What was extracted from one file."""

    source: str
    error: Error | None
    documents: list[_Document]  # type: ignore[valid-type]
