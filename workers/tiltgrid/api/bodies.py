"""The two bodies of POST /v1/jobs, read after the API key has passed, and only up to a limit."""

from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass
from typing import Any, BinaryIO

from fastapi import HTTPException, Request
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator
from starlette.datastructures import UploadFile
from starlette.requests import ClientDisconnect
from starlette.types import Message

from tiltgrid.api.context import Given
from tiltgrid.reading.budget import Budget

_TEXT_BYTES = 64 * 1024  # For a JSON body, or all of a form but its file.


class ObjectReference(BaseModel):
    model_config = ConfigDict(extra="forbid")

    bucket: str
    key: str = Field(max_length=1024)

    @field_validator("key")
    @classmethod
    def _names_an_object(cls, key: str) -> str:
        # As part of a URL, these would name the bucket itself, or a place outside it.
        if not key.replace("/", "").strip() or {".", ".."} & set(key.split("/")) or "\0" in key:
            raise ValueError("not the key of an object")
        return key


@dataclass(frozen=True)
class Upload:
    source: str
    file: BinaryIO


OPENAPI: dict[str, Any] = {
    "requestBody": {
        "required": True,
        "content": {
            "application/json": {"schema": ObjectReference.model_json_schema()},
            "multipart/form-data": {
                "schema": {
                    "type": "object",
                    "required": ["file"],
                    "properties": {
                        "file": {"type": "string", "format": "binary"},
                        "source": {"type": "string", "description": "By default the file's name"},
                    },
                }
            },
        },
    }
}


async def submitted(request: Request, context: Given) -> AsyncIterator[Upload | ObjectReference]:
    media_type = request.headers.get("content-type", "").partition(";")[0].strip().lower()
    budget = Budget(context.settings.limits)
    try:
        if media_type == "application/json":
            yield _reference(await _limited(request, _check_text_size).body())
        elif media_type == "multipart/form-data":
            limited = _limited(request, lambda size: budget.check_size(size - _TEXT_BYTES))
            async with limited.form(max_files=1, max_fields=10, max_part_size=4096) as form:
                yield _upload(form.get("file"), form.get("source"))
        else:
            raise HTTPException(415, "Send multipart/form-data with `file`, or application/json")
    except ClientDisconnect as error:
        raise HTTPException(400, "The request broke off") from error


def _limited(request: Request, check: Callable[[int], None]) -> Request:
    """`check` sees the declared size before a byte is read, and then the size so far."""
    check(int(request.headers.get("content-length", 0)))
    size = 0

    async def receive() -> Message:
        nonlocal size
        message = await request.receive()
        size += len(message.get("body", b""))
        check(size)
        return message

    return Request(request.scope, receive)


def _check_text_size(size: int) -> None:
    if size > _TEXT_BYTES:
        raise HTTPException(413, f"A JSON body may have {_TEXT_BYTES} bytes")


def _reference(body: bytes) -> ObjectReference:
    try:
        return ObjectReference.model_validate_json(body)
    except ValidationError as error:
        raise RequestValidationError(error.errors()) from error


def _upload(file: object, source: object) -> Upload:
    if not isinstance(file, UploadFile):
        raise RequestValidationError([{"loc": ("file",), "msg": "A file is required"}])
    return Upload(source if isinstance(source, str) else file.filename or "", file.file)
