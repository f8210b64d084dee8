"""The tables that an admin fills: master data and the policy."""

import datetime as dt
from typing import Any

from sqlalchemy import JSON, CheckConstraint, Text
from sqlmodel import Field, SQLModel

from tiltgrid.columns import AnyText, now

_BYTEWISE: Any = Text(collation="C")  # So that the index serves a search by a key's start.


class MasterRecord(SQLModel, table=True):
    __tablename__ = "master_records"

    kind: str = Field(primary_key=True, sa_type=Text)
    position: int = Field(primary_key=True)
    record: dict[str, Any] = Field(sa_type=JSON)


class MasterKey(SQLModel, table=True):
    """One way to find the record at `position`."""

    __tablename__ = "master_keys"

    kind: str = Field(primary_key=True, sa_type=Text)
    key: str = Field(primary_key=True, sa_type=_BYTEWISE)
    position: int = Field(primary_key=True)


class MasterList(SQLModel, table=True):
    __tablename__ = "master_lists"

    kind: str = Field(primary_key=True, sa_type=Text)
    records: int
    loaded_by: str = Field(sa_type=AnyText)
    loaded_at: dt.datetime = now()


class PolicyRow(SQLModel, table=True):
    __tablename__ = "policy"
    __table_args__ = (CheckConstraint("id", "one_policy"),)

    id: bool = Field(default=True, primary_key=True)
    rules: dict[str, Any] = Field(sa_type=JSON)
    set_by: str = Field(sa_type=AnyText)
    set_at: dt.datetime = now()
