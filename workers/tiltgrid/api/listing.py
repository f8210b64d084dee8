"""The filters and the cursor of a list of jobs."""

from datetime import UTC, datetime, timedelta
from uuid import UUID

from pydantic import AwareDatetime, BaseModel, Field

from tiltgrid.jobs.lookup import Filter
from tiltgrid.jobs.tables import Job
from tiltgrid.terms import Lane, Status

_EPOCH = datetime.fromtimestamp(0, UTC)
_TICK = timedelta(microseconds=1)


class Listing(BaseModel):
    limit: int = Field(20, ge=1, le=1000)
    cursor: str | None = Field(None, pattern="^[0-9]{1,17}-[0-9a-f]{32}$")
    status: Status | None = None
    lane: Lane | None = None
    batch_id: UUID | None = None
    reference: str | None = None
    error_code: str | None = Field(None, pattern="^[a-z0-9_]+$")
    quarantined: bool | None = None
    since: AwareDatetime | None = Field(None, description="Accepted then or later")
    until: AwareDatetime | None = Field(None, description="Accepted before then")

    def filter(self) -> Filter:
        before = None
        if self.cursor:
            ticks, _, job_id = self.cursor.partition("-")
            before = (_EPOCH + int(ticks) * _TICK, UUID(job_id))
        return Filter(**self.model_dump(exclude={"limit", "cursor"}), before=before)


def cursor_after(job: Job) -> str:
    return f"{(job.created_at - _EPOCH) // _TICK}-{job.id.hex}"
