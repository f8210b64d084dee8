"""Label files: one JSON object a document, holding values and no boxes."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from hashlib import sha256
from pathlib import Path
from typing import Any

from pydantic import PositiveFloat, TypeAdapter, ValidationError
from typing_extensions import TypedDict

from tiltgrid.document.errors import InputError
from tiltgrid.document.extraction import DocumentType
from tiltgrid.document.fields import HEADER_FIELDS, TABLES, Kind
from tiltgrid.document.page import Box, Page
from tiltgrid.document.part import Part
from tiltgrid.document.schema import Schema
from tiltgrid.reading.lines import group_lines, split_phrase

Record = dict[str, Any]
_Values = dict[str, str | list[str] | None]


class _Shape(TypedDict, total=False):
    id: str
    file: str
    attachment: str | None
    pages: list[int]
    vendor: str | None
    type: DocumentType
    fields: _Values
    tax_lines: list[_Values]
    line_items: list[_Values]
    tables: dict[str, list[_Values]]
    size: tuple[PositiveFloat, PositiveFloat]
    text: list[tuple[str, float, float, float, float]]


_SHAPE = TypeAdapter(_Shape)
_NUMBER = (re.compile(r"-?\d*\.?\d+"), "1234.50")
_FORMS = {
    Kind.DATE: (re.compile(r"\d{4}-\d\d-\d\d"), "2026-03-14"),
    Kind.AMOUNT: _NUMBER,
    Kind.NUMBER: _NUMBER,
}


class LabelError(InputError):
    code = "bad_labels"


@dataclass(frozen=True)
class Selection:
    """Where a document lies in a file that holds several."""

    attachment: str | None = None
    pages: tuple[int, ...] = ()

    def of(self, parts: Iterable[Part]) -> list[Part]:
        return [
            replace(part, pages=tuple(filter(self._has, part.pages)))
            for part in parts
            if self.attachment in (None, part.attachment)
        ]

    def _has(self, page: Page) -> bool:
        return not self.pages or page.number in self.pages


WHOLE = Selection()


@dataclass(frozen=True)
class Labelled:
    record: Record
    file: Path | None

    @property
    def source(self) -> str:
        return str(self.file or self.record["id"])

    @property
    def seller(self) -> str:
        return str(self.record.get("vendor") or self.source)

    @property
    def selection(self) -> Selection:
        return Selection(self.record.get("attachment"), tuple(self.record.get("pages", ())))

    @property
    def digest(self) -> str:
        """Tells a document that was trained on, under whatever name."""
        return sha256(self.data() if self.file else repr(self.record["text"]).encode()).hexdigest()

    def data(self) -> bytes:
        try:
            return Path(self.source).read_bytes()
        except OSError as error:
            raise LabelError(f"The labelled file {self.source}: {error.strerror}") from error

    def given_page(self, *, preferred: bool) -> Page | None:
        """The page that the record's own `text` describes, unless its file is to be read."""
        if "text" not in self.record or (self.file and not preferred):
            return None
        width, height = self.record["size"]
        words = [
            word for text, *box in self.record["text"] for word in split_phrase(text, Box(*box))
        ]
        return Page(number=1, aspect=width / height, lines=group_lines(words))


def read_labels(path: Path, schema: Schema | None = None) -> list[Labelled]:
    """Without a schema, the labels are those of bills."""
    documents = []
    # Bytes split on line ends alone, and json.loads skips a byte order mark in them.
    for number, line in enumerate(path.read_bytes().splitlines(), 1):
        if not line.strip():
            continue
        try:
            record = _SHAPE.validate_python(json.loads(line))
        except ValidationError as error:
            first = error.errors()[0]
            key = ".".join(map(str, first["loc"][:2]))
            raise LabelError(f"{path}, line {number}: {key}: {first['msg']}") from error
        except ValueError as error:
            raise LabelError(f"{path}, line {number} is not UTF-8 JSON: {error}") from error
        if record.keys().isdisjoint({"file", "text"}):
            raise LabelError(f"{path}, line {number} has neither a `file` nor a `text`")
        if "text" in record and not record.keys() >= {"id", "size"}:
            raise LabelError(f"{path}, line {number} has a `text`, which needs `id` and `size`")
        if fault := next(_misspelt(record, schema), None):
            raise LabelError(f"{path}, line {number}: {fault}")
        file = path.parent / record["file"] if "file" in record else None
        documents.append(Labelled({"fields": {}, **record}, file))
    if not documents:
        raise LabelError(f"{path} holds no documents")
    return documents


def tables_of(record: Mapping[str, Any]) -> dict[str, list[Record]]:
    """A bill's tables stand beside its fields, and those of a schema under `tables`."""
    return {**{name: record[name] for name in TABLES if name in record}, **record.get("tables", {})}


def kinds_of(schema: Schema | None) -> dict[str, Kind]:
    """By field, and by `table.column`."""
    if schema is None:
        cells = ((f"{t}.{name}", kind) for t, own in TABLES.items() for name, kind in own.items())
        return HEADER_FIELDS | dict(cells)
    return {name: question.kind for name, question in schema.questions.items()}


def _misspelt(record: Mapping[str, Any], schema: Schema | None) -> Iterator[str]:
    """A date or number in another form would never be found, and so teach nothing."""
    kinds, questions = kinds_of(schema), schema.questions if schema else {}
    labels = [*record.get("fields", {}).items()]
    for table, rows in tables_of(record).items():
        labels += [(f"{table}.{name}", label) for row in rows for name, label in row.items()]
    for name, label in labels:
        if schema and name not in questions:
            yield f"{name} is not in the schema {schema.name}"
        form, example = _FORMS.get(kinds.get(name, Kind.TEXT), (None, None))
        choices = questions[name].choices if name in questions else ()
        for value in accepted(label):
            if form and not form.fullmatch(value):
                yield f"{name} is {value!r}, but must be written like {example}"
            if choices and value not in choices:
                yield f"{name} is {value!r}, but must be one of {', '.join(choices)}"


def accepted(label: str | list[str] | None) -> list[str]:
    """A label's equally right answers, longest first."""
    return sorted([label] if isinstance(label, str) else label or [], key=len, reverse=True)
