"""Request bodies, read after the API key has passed, and only up to a limit."""

from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, BinaryIO, TypeVar

from fastapi import HTTPException, Request
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, ValidationError
from pydantic_core import from_json
from starlette.datastructures import FormData, UploadFile
from starlette.requests import ClientDisconnect
from starlette.types import Message

from tiltgrid.api.context import Given
from tiltgrid.api.requests import FormFields, ObjectReference
from tiltgrid.document.errors import InvalidError
from tiltgrid.document.schema import MOST_QUESTIONS
from tiltgrid.jobs.admission import Labels
from tiltgrid.reading.budget import Budget

Body = TypeVar("Body", bound=BaseModel)

_TEXT_BYTES = 64 * 1024  # For a JSON body, or all of a form but its file.


@dataclass(frozen=True)
class Upload:
    source: str
    file: BinaryIO
    labels: Labels


def openapi(model: type[BaseModel], *, or_form: bool = False) -> dict[str, Any]:
    """For a route's `openapi_extra`, as FastAPI does not see a body that is read here."""
    content = {"application/json": {"schema": _inlined(model.model_json_schema())}}
    if or_form:
        form: dict[str, Any] = _inlined(FormFields.model_json_schema()) | {"required": ["file"]}
        form["properties"]["file"] = {"type": "string", "format": "binary"}
        content["multipart/form-data"] = {"schema": form}
    return {"requestBody": {"required": True, "content": content}}


def at_most(request: Request, most: int) -> Request:
    def check(size: int) -> None:
        if size > most:
            raise HTTPException(413, f"This body may have {most:,} bytes")

    return _limited(request, check)


def media_type_of(request: Request) -> str:
    return request.headers.get("content-type", "").partition(";")[0].strip().lower()


def bytes_of(most: int) -> Callable[[Request], Awaitable[bytes]]:
    """For `Depends`, after the dependency that checks the key."""

    async def read(request: Request) -> bytes:
        with _faults_named():
            return await at_most(request, most).body()

    return read


def json_of(model: type[Body], most: int = _TEXT_BYTES) -> Callable[[Request], Awaitable[Body]]:
    async def read(request: Request) -> Body:
        with _faults_named():
            return model.model_validate_json(await bytes_of(most)(request))

    return read


async def submitted(request: Request, context: Given) -> AsyncIterator[Upload | ObjectReference]:
    media_type = media_type_of(request)
    budget = Budget(context.settings.limits)
    if media_type == "application/json":
        yield await json_of(ObjectReference)(request)
    elif media_type == "multipart/form-data":
        limited = _limited(request, lambda size: budget.check_size(size - _TEXT_BYTES))
        with _faults_named():
            form = await limited.form(
                max_files=2, max_fields=10 + MOST_QUESTIONS, max_part_size=16_384
            )
        try:
            yield await _upload(form)
        finally:
            await form.close()
    else:
        raise HTTPException(415, "Send multipart/form-data with `file`, or application/json")


@contextmanager
def _faults_named() -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        raise RequestValidationError(error.errors()) from error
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


async def _upload(form: FormData) -> Upload:
    if len(form.getlist("file")) > 1:
        raise HTTPException(400, "Send one file with each request")
    if not isinstance(file := form.get("file"), UploadFile):
        raise InvalidError("file: A file is required")
    names = (field.alias or name for name, field in FormFields.model_fields.items())
    given: dict[str, Any] = {name: form[name] for name in names if name in form}
    given["questions"] = form.getlist("questions")
    if isinstance(text := given.get("metadata"), UploadFile):  # As a browser sends a Blob.
        text = await text.read(_TEXT_BYTES)
    if text is not None:
        try:
            given["metadata"] = from_json(text)
        except ValueError as error:
            raise InvalidError(f"metadata: Not JSON: {error}") from error
    with _faults_named():
        fields = FormFields(**given)
    source = (file.filename or "") if fields.source is None else fields.source
    return Upload(source, file.file, fields.labels(fields.lane))


def _inlined(schema: Any, definitions: dict[str, Any] | None = None) -> Any:
    """Pydantic's `$ref`s would point into the root of the OpenAPI file, where nothing is."""
    if isinstance(schema, list):
        return [_inlined(part, definitions) for part in schema]
    if not isinstance(schema, dict):
        return schema
    definitions = definitions or schema.pop("$defs", {})
    if "$ref" in schema:
        return _inlined(definitions[schema["$ref"].rpartition("/")[2]], definitions)
    return {name: _inlined(part, definitions) for name, part in schema.items()}
