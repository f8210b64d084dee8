"""What a request may ask of the queue."""

import json
from typing import Annotated, Any

from fastapi import Header
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, field_validator

from tiltgrid.document.request import Engine, engine_for
from tiltgrid.document.schema import MOST_QUESTIONS
from tiltgrid.jobs.admission import Labels
from tiltgrid.jobs.batches import MAX_ITEMS
from tiltgrid.jobs.objects import Reference
from tiltgrid.terms import Lane, Scope

METADATA_BYTES = 4096
SCHEMA_NAME = r"^\w[\w-]{0,62}$"

IdempotencyKey = Annotated[str | None, Header(min_length=1, max_length=255)]
_Etag = Annotated[
    str, Field(pattern=r'^"?[!#-~]{1,200}"?$'), AfterValidator(lambda s: s.strip('"'))
]
_Sha256 = Annotated[str, Field(pattern="^[0-9a-fA-F]{64}$"), AfterValidator(str.lower)]


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Labelled(Strict):
    reference: str | None = Field(None, max_length=255, description="Your own id, to find it by")
    metadata: dict[str, Any] = Field({}, description="Your own data, returned with the job")
    engine: Engine | None = Field(None, description="By default bertgrid, or with a schema tilt")
    schema_name: str | None = Field(
        None, alias="schema", pattern=SCHEMA_NAME, description="Read by this stored schema"
    )
    questions: list[str] = Field(
        [], max_length=MOST_QUESTIONS, description="Asked of each document"
    )

    @field_validator("metadata")
    @classmethod
    def _small(cls, metadata: dict[str, Any]) -> dict[str, Any]:
        if len(json.dumps(metadata, ensure_ascii=False, allow_nan=False).encode()) > METADATA_BYTES:
            raise ValueError(f"over the limit of {METADATA_BYTES} bytes")
        return metadata

    def labels(self, lane: Lane) -> Labels:
        return Labels(
            lane=lane,
            reference=self.reference,
            meta=self.metadata,
            engine=str(engine_for(self.engine, self.schema_name)),
            schema_name=self.schema_name,
            questions=self.questions,
        )


class FormFields(Labelled):
    source: str | None = Field(None, description="By default the file's name")
    lane: Lane = "interactive"


class BatchItem(Labelled):
    bucket: str = Field(max_length=63)
    key: str = Field(max_length=1024)
    version_id: str | None = Field(None, pattern="^[!-~]{1,1024}$")
    etag: _Etag | None = None
    sha256: _Sha256 | None = None

    @field_validator("key")
    @classmethod
    def _names_an_object(cls, key: str) -> str:
        # As part of a URL, these would name the bucket itself, or a place outside it.
        if not key.replace("/", "").strip() or {".", ".."} & set(key.split("/")) or "\0" in key:
            raise ValueError("not the key of an object")
        return key

    def target(self) -> Reference:
        return Reference(self.bucket, self.key, self.version_id, self.etag, self.sha256)


class ObjectReference(BatchItem):
    lane: Lane = "interactive"


class NewBatch(Strict):
    items: list[BatchItem] = Field(min_length=1, max_length=MAX_ITEMS)
    lane: Lane = "bulk"


class NewKey(Strict):
    name: str = Field(pattern=r"^[^\x00-\x1f\x7f-\x9f]{1,100}$")
    scopes: list[Scope] = Field(min_length=1)
