"""The API's JSON, as types. Ids and times are strings. A test holds these to the OpenAPI file."""

from typing import Any, Literal, Required, TypedDict

from tiltgrid.terms import Lane, Scope, Status


class Error(TypedDict):
    code: str
    message: str


class Event(TypedDict):
    at: str
    event: str
    code: str | None
    by: str | None


class Job(TypedDict):
    id: str
    status: Status
    source: str
    lane: Lane
    reference: str | None
    metadata: dict[str, Any]
    batch_id: str | None
    stage: str | None
    attempts: int
    error: Error | None
    delayed_by: Error | None
    quarantined: bool
    timings: dict[str, float]
    history: list[Event]
    created_at: str
    started_at: str | None
    finished_at: str | None


class Filter(TypedDict, total=False):
    status: Status | None
    lane: Lane | None
    batch_id: str | None
    reference: str | None
    error_code: str | None
    quarantined: bool | None
    since: str | None
    until: str | None


class Item(TypedDict, total=False):
    """An object to extract."""

    bucket: Required[str]
    key: Required[str]
    version_id: str
    etag: str
    sha256: str
    reference: str
    metadata: dict[str, Any]
    engine: str
    schema: str
    questions: list[str]


class Schema(TypedDict):
    name: str
    updated_at: str
    definition: dict[str, Any]


class Batch(TypedDict):
    id: str
    created_at: str
    counts: dict[Status, int]
    ended: bool


class AcceptedBatch(Batch):
    job_ids: list[str]


class Queue(TypedDict):
    counts: dict[Status, int]
    oldest_queued_seconds: float
    ended_by_minute: list[int]


class Key(TypedDict):
    id: str
    name: str
    scopes: list[Scope]
    created_at: str


class CreatedKey(Key):
    key: str


class Cell(TypedDict):
    value: str
    text: str | None
    confidence: float
    page: int | None
    box: list[float] | None
    origin: str
    inferred: bool


class Answer(TypedDict):
    question: str
    answer: Cell | None


class Document(TypedDict):
    document_id: str
    revision: int
    model: str | None
    type: str
    attachment: str | None
    pages: list[int]
    decision: Literal["approved", "review"]
    reasons: list[Error]
    fields: dict[str, Cell]
    tax_lines: list[dict[str, Cell]]
    line_items: list[dict[str, Cell]]
    schema_name: str | None
    tables: dict[str, list[dict[str, Cell]]]
    answers: list[Answer]


class Result(TypedDict):
    source: str
    error: Error | None
    documents: list[Document]
