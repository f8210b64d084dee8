"""A schema as YAML or JSON. Every fault is named with its line."""

import re
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

import yaml
from yaml import MappingNode, Node, ScalarNode, SequenceNode

from tiltgrid.document.errors import InvalidError
from tiltgrid.document.schema import MOST_QUESTIONS, Question, QuestionError, Schema, ValueType

MOST_BYTES = 100_000
_NAME = re.compile(r"\w[\w-]{0,62}")


class SchemaError(InvalidError):
    code = "bad_schema"


def load(path: Path) -> Schema:
    with path.open("rb") as file:
        return parse(file.read(MOST_BYTES + 1), str(path))


def parse(data: bytes, source: str = "The schema") -> Schema:
    try:
        return _schema(_root(data))
    except SchemaError as error:
        raise SchemaError(f"{source}, {error}") from error


def written(schema: Schema) -> dict[str, Any]:
    """As JSON, this parses to the same schema."""

    def entries(questions: Mapping[str, Question]) -> dict[str, Any]:
        return {
            name: {"type": q.type, "question": q.text}
            | ({"options": q.options} if q.options else {})
            for name, q in questions.items()
        }

    tables = {name: entries(columns) for name, columns in schema.tables.items()}
    parts = {"name": schema.name, "fields": entries(schema.fields), "tables": tables}
    return {name: part for name, part in parts.items() if part}


def _root(data: bytes) -> Node:
    if len(data) > MOST_BYTES:
        raise SchemaError(f"line 1: it has more than {MOST_BYTES:,} bytes")
    try:
        # Nodes know their lines, and leave `yes`, `no` and `007` as they were written. libyaml
        # also takes a question mark inside braces, which the parser in Python refuses.
        root: Node | None = yaml.compose(data, yaml.CBaseLoader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        begun = f" ({error.context} from line {m.line + 1})" if (m := error.context_mark) else ""
        raise SchemaError(f"line {line}: this is not YAML: {error.problem}{begun}") from error
    except yaml.reader.ReaderError as error:
        line = data[: error.position].count(b"\n") + 1
        raise SchemaError(f"line {line}: this is not UTF-8 text: {error.reason}") from error
    if root is None:
        raise SchemaError("line 1: it is empty")
    return root


def _schema(root: Node) -> Schema:
    parts = _entries(root, "a schema", known=("name", "fields", "tables"))
    if "name" not in parts:
        raise _fault(root, "a schema needs a `name`")
    fields = _entries(parts["fields"], "`fields`") if "fields" in parts else {}
    tables = _entries(parts["tables"], "`tables`") if "tables" in parts else {}
    for name in fields.keys() & tables.keys():
        raise _fault(fields[name], f"`{name}` is the name of a table too")
    columns = {name: _entries(node, f"the table `{name}`") for name, node in tables.items()}
    if not 0 < len(fields) + sum(map(len, columns.values())) <= MOST_QUESTIONS:
        raise _fault(root, f"a schema needs 1 to {MOST_QUESTIONS} fields and columns")
    return Schema(
        name=_name(parts["name"]),
        fields={name: _question(name, node, is_column=False) for name, node in fields.items()},
        tables={
            table: {name: _question(name, node, is_column=True) for name, node in own.items()}
            for table, own in columns.items()
        },
    )


def _question(name: str, node: Node, *, is_column: bool) -> Question:
    parts = _entries(node, f"`{name}`", known=("type", "question", "options"))
    types = ", ".join(ValueType)
    if "type" not in parts:
        raise _fault(node, f"`{name}` needs a `type`: {types}")
    if (written := _text(parts["type"]).lower()) not in list(ValueType):
        raise _fault(parts["type"], f"the type {written!r} is not one of {types}")
    options = parts.get("options")
    if options and not isinstance(options, SequenceNode):
        raise _fault(options, "`options` must be a list, such as [air, sea]")
    try:
        return Question(
            _text(parts["question"]) if "question" in parts else name.replace("_", " "),
            ValueType(written),
            tuple(map(_text, options.value)) if options else (),
            is_column,
        )
    except QuestionError as error:
        raise _fault(node, f"`{name}`: {error}") from error


def _entries(node: Node, what: str, known: Collection[str] = ()) -> dict[str, Node]:
    if not isinstance(node, MappingNode) or not node.value:
        raise _fault(node, f"{what} must hold entries of the form `key: value`")
    entries: dict[str, Node] = {}
    for key, value in node.value:
        if known and _text(key) not in known:
            raise _fault(key, f"{what} has no key {_text(key)!r}, only {', '.join(known)}")
        if (name := _name(key)) in entries:
            raise _fault(key, f"`{name}` is there twice")
        entries[name] = value
    return entries


def _name(node: Node) -> str:
    if not _NAME.fullmatch(name := _text(node)):
        raise _fault(node, f"the name {name!r} must be 1 to 63 letters, digits, `_` or `-`")
    return name


def _text(node: Node) -> str:
    if not isinstance(node, ScalarNode):
        raise _fault(node, "text is expected here")
    return " ".join(node.value.split())


def _fault(node: Node, message: str) -> SchemaError:
    return SchemaError(f"line {node.start_mark.line + 1}: {message}")
