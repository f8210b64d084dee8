"""/v1/schemas"""

from datetime import datetime
from typing import Annotated, Any, Self

from fastapi import APIRouter, Depends, Path
from pydantic import BaseModel, Field

from tiltgrid.api import bodies, problems
from tiltgrid.api.context import Admin, Given, allowed
from tiltgrid.api.requests import SCHEMA_NAME
from tiltgrid.document import schema_file
from tiltgrid.jobs import schemas
from tiltgrid.jobs.tables import StoredSchema

router = APIRouter(prefix="/v1/schemas", responses=problems.RESPONSES)

_Name = Annotated[str, Path(pattern=SCHEMA_NAME)]
_READERS = [Depends(allowed("ingest", "read"))]
_FILE = {"required": True, "content": {"application/yaml": {"schema": {"type": "object"}}}}


class SchemaStatus(BaseModel):
    name: str
    updated_at: datetime
    definition: dict[str, Any] = Field(description="The schema as JSON, which PUT takes again")

    @classmethod
    def of(cls, stored: StoredSchema) -> Self:
        definition = schema_file.written(schema_file.parse(stored.source))
        return cls(name=stored.name, updated_at=stored.updated_at, definition=definition)


class SchemaList(BaseModel):
    schemas: list[SchemaStatus]


@router.put("/{name}", openapi_extra={"requestBody": _FILE})
def put_schema(
    context: Given,
    _: Admin,
    name: _Name,
    source: Annotated[bytes, Depends(bodies.bytes_of(schema_file.MOST_BYTES))],
) -> SchemaStatus:
    """Store a schema file, in YAML or JSON, in place of any of that name."""
    with context.backends.database.transaction() as session:
        return SchemaStatus.of(schemas.put(session, name, source))


@router.get("", dependencies=_READERS)
def list_schemas(context: Given) -> SchemaList:
    with context.backends.database.transaction() as session:
        return SchemaList(schemas=[SchemaStatus.of(one) for one in schemas.listed(session)])


@router.get("/{name}", dependencies=_READERS)
def get_schema(context: Given, name: _Name) -> SchemaStatus:
    with context.backends.database.transaction() as session:
        return SchemaStatus.of(schemas.find(session, name))


@router.delete("/{name}", status_code=204)
def delete_schema(context: Given, _: Admin, name: _Name) -> None:
    """What was read by it stays."""
    with context.backends.database.transaction() as session:
        schemas.remove(session, name)
