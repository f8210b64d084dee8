"""Column types, and what statements on any table need."""

import re
from typing import Any

from sqlalchemy import JSON, BigInteger, Dialect, Identity, Table, Text, TypeDecorator, func
from sqlmodel import Field, SQLModel

_UNSTORABLE = re.compile("[\x00\ud800-\udfff\uffff]")
_ESCAPED = re.compile("\uffff([0-9a-f]{4})")


def empty_list() -> Any:
    return Field(default_factory=list, sa_type=JSON, sa_column_kwargs={"server_default": "[]"})


def now() -> Any:
    """A time that the database fills in."""
    return Field(default=None, sa_column_kwargs={"server_default": func.now()})


def serial() -> Any:
    """A rising number that the database fills in."""
    return Field(default=None, sa_type=BigInteger, sa_column_args=[Identity()])


def table_of(row_type: type[SQLModel]) -> Table:
    """For many rows at once, which as objects would cost several times as much."""
    return SQLModel.metadata.tables[str(row_type.__tablename__)]


class AnyText(TypeDecorator[str]):
    """Text from outside. Postgres refuses NUL and lone surrogates, so these are stored as the
    non-character U+FFFF and four hex digits, and read back as they were."""

    impl = Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        return value and _UNSTORABLE.sub(lambda found: f"\uffff{ord(found[0]):04x}", value)

    def process_result_value(self, value: str | None, dialect: Dialect) -> str | None:
        return value and _ESCAPED.sub(lambda found: chr(int(found[1], 16)), value)
