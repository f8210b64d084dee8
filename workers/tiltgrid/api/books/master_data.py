"""/v1/master-data and /v1/policy"""

from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Any

from fastapi import Depends, Query, Request
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, TypeAdapter, ValidationError
from starlette.datastructures import UploadFile

from tiltgrid.api.bodies import at_most, media_type_of
from tiltgrid.api.books.common import READERS, Erp, routes
from tiltgrid.api.context import Admin, Given
from tiltgrid.document.errors import InvalidError
from tiltgrid.payables import master_data, master_files, policy
from tiltgrid.payables.master_files.records import (
    RECORDS,
    Company,
    Order,
    Record,
    RecordKind,
    Vendor,
    each_once,
)
from tiltgrid.payables.policy import Policy

router = routes()

_LISTS: dict[RecordKind, TypeAdapter[Any]] = {
    "companies": TypeAdapter(list[Company]),
    "vendors": TypeAdapter(list[Vendor]),
    "orders": TypeAdapter(list[Order]),
}
_FAULTS_SHOWN = 10
_FILE = {"type": "string", "format": "binary"}
_CONTENT = {
    "application/json": {"type": "array", "items": {"type": "object"}},
    "application/octet-stream": _FILE,
    "multipart/form-data": {"type": "object", "required": ["file"], "properties": {"file": _FILE}},
}
_BODY = {"required": True, "content": {kind: {"schema": one} for kind, one in _CONTENT.items()}}


class Loaded(BaseModel):
    kind: RecordKind
    records: int


class Listed(BaseModel):
    count: int
    loaded_by: str | None
    loaded_at: datetime | None
    found: list[Record]


@dataclass(frozen=True)
class _Sent:
    data: bytes
    is_json: bool


async def _sent(request: Request, _: Erp) -> _Sent:
    request = at_most(request, master_files.MOST_MB * 10**6)
    media_type = media_type_of(request)
    if media_type != "multipart/form-data":
        return _Sent(await request.body(), media_type == "application/json")
    async with request.form(max_files=1, max_fields=10) as form:
        if not isinstance(file := form.get("file"), UploadFile):
            raise InvalidError("file: A file is required")
        return _Sent(await file.read(), file.content_type == "application/json")


@router.put("/master-data/{kind}", openapi_extra={"requestBody": _BODY})
def replace_master_data(
    context: Given, caller: Erp, kind: RecordKind, sent: Annotated[_Sent, Depends(_sent)]
) -> Loaded:
    """Replace the whole list, by a JSON list of records or by a CSV or XLSX file."""
    records = _listed(kind, sent.data) if sent.is_json else master_files.read(kind, sent.data)
    with context.backends.database.transaction() as session:
        master_data.replace(session, kind, records, caller.name)
    return Loaded(kind=kind, records=len(records))


@router.delete("/master-data/{kind}", status_code=204)
def remove_master_data(context: Given, _: Admin, kind: RecordKind) -> None:
    """End the checks against this list."""
    with context.backends.database.transaction() as session:
        master_data.remove(session, kind)


@router.get("/master-data/{kind}", dependencies=READERS)
def search_master_data(
    context: Given, kind: RecordKind, q: Annotated[str, Query(max_length=500)] = ""
) -> Listed:
    """The first records that `q` finds: an id, tax number or IBAN, or the start of a name."""
    with context.backends.database.transaction() as session:
        loaded = master_data.lists(session).get(kind)
        return Listed(
            count=loaded.records if loaded else 0,
            loaded_by=loaded.loaded_by if loaded else None,
            loaded_at=loaded.loaded_at if loaded else None,
            found=master_data.search(session, RECORDS[kind], q),
        )


@router.get("/policy", dependencies=READERS)
def get_policy(context: Given) -> Policy:
    with context.backends.database.transaction() as session:
        return policy.load(session)


@router.put("/policy")
def set_policy(context: Given, admin: Admin, body: Policy) -> Policy:
    """Replace the policy. What is left out gets its default."""
    with context.backends.database.transaction() as session:
        policy.save(session, body, admin.name)
    return body


def _listed(kind: RecordKind, data: bytes) -> tuple[Record, ...]:
    try:
        return each_once(_LISTS[kind].validate_json(data))
    except ValidationError as error:
        raise RequestValidationError(error.errors()[:_FAULTS_SHOWN]) from error
