"""Keeping master data, and finding records in it by index."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, TypeVar

from pydantic import TypeAdapter
from sqlalchemy import ColumnElement, Text, cast, delete, func, select, text
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session
from sqlmodel import col

from tiltgrid.payables import spellings
from tiltgrid.payables.master_files.records import RECORDS, Order, Record, RecordKind, Vendor
from tiltgrid.payables.master_tables import MasterKey, MasterList, MasterRecord

R = TypeVar("R", bound=Record)

_KINDS: dict[type, str] = {record_type: kind for kind, record_type in RECORDS.items()}
_ADAPTERS: dict[str, TypeAdapter[Any]] = {kind: TypeAdapter(one) for kind, one in RECORDS.items()}
_MOST_FOUND = 100
_ROWS_AT_ONCE = 20_000  # Keeps each statement far inside its deadline.
_ADD_RECORDS = text("""
    INSERT INTO master_records (kind, position, record)
    SELECT :kind, :start + ordinality - 1, value
    FROM json_array_elements(CAST(:records AS json)) WITH ORDINALITY
""")
_ADD_KEYS = text("""
    INSERT INTO master_keys (kind, key, position)
    SELECT :kind, value ->> 0, CAST(value -> 1 AS int)
    FROM jsonb_array_elements(CAST(:keys AS jsonb))
""")


def by_id(record_id: str) -> str:
    return f"id:{hashlib.sha256(ascii(record_id).encode()).hexdigest()[:32]}"


def by_name(name: str) -> str:
    return f"name:{spellings.name_key(name)}"


def by_tax_id(tax_id: str) -> str:
    return f"tax:{spellings.tax_key(tax_id)}"


def by_iban(iban: str) -> str:
    return f"iban:{spellings.squeezed(iban)}"


def by_number(number: str) -> str:
    return f"number:{spellings.squeezed(number)}"


def replace(session: Session, kind: RecordKind, records: Sequence[Record], actor: str) -> None:
    """The whole list at once. Until the commit, bills are checked against the old one."""
    loaded = {"records": len(records), "loaded_by": actor, "loaded_at": func.now()}
    row = insert(MasterList).values(kind=kind, **loaded)
    # This row's lock makes two loads of one list take turns.
    session.execute(row.on_conflict_do_update(index_elements=["kind"], set_=loaded))
    _clear(session, kind)
    for start in range(0, len(records), _ROWS_AT_ONCE):
        batch = list(enumerate(records[start : start + _ROWS_AT_ONCE], start))
        listed = b",".join(_ADAPTERS[kind].dump_json(one) for _, one in batch).decode()
        session.execute(_ADD_RECORDS, {"kind": kind, "start": start, "records": f"[{listed}]"})
        keys = [(key, position) for position, one in batch for key in set(_keys(one))]
        session.execute(_ADD_KEYS, {"kind": kind, "keys": json.dumps(keys)})
    session.execute(text("ANALYZE (SKIP_LOCKED) master_keys, master_records"))


def remove(session: Session, kind: RecordKind) -> None:
    """Ends the checks against this list. An empty list does not: it holds every bill."""
    session.execute(delete(MasterList).filter_by(kind=kind))
    _clear(session, kind)


def lists(session: Session) -> dict[str, MasterList]:
    return {row.kind: row for row in session.scalars(select(MasterList))}


def find(session: Session, record_type: type[R], keys: Iterable[str]) -> list[R]:
    """The records that have any of `keys`."""
    found = (_having(session, record_type, col(MasterKey.key) == key) for key in keys)
    return list(dict.fromkeys(record for records in found for record in records))


def get(session: Session, record_type: type[R], id_: str | None) -> R | None:
    return next(iter(find(session, record_type, [by_id(id_)] if id_ else [])), None)


def search(session: Session, record_type: type[R], query: str) -> list[R]:
    """By id, tax number, IBAN or order number, or by the start of a name."""
    ways = (by_id, by_tax_id, by_iban, by_number)
    exact = find(session, record_type, [way(query) for way in ways])
    start = by_number(query) if record_type is Order else by_name(query)
    key = col(MasterKey.key)
    begun = _having(session, record_type, (key >= start) & (key < start + "\U0010ffff"))
    return list(dict.fromkeys(exact + begun))


def _clear(session: Session, kind: RecordKind) -> None:
    session.execute(delete(MasterKey).filter_by(kind=kind))
    session.execute(delete(MasterRecord).filter_by(kind=kind))


def _having(session: Session, record_type: type[R], condition: ColumnElement[bool]) -> list[R]:
    kind = _KINDS[record_type]
    record = select(cast(col(MasterRecord.record), Text)).where(
        col(MasterRecord.kind) == kind, col(MasterRecord.position) == MasterKey.position
    )
    query = select(record.scalar_subquery()).where(col(MasterKey.kind) == kind, condition)
    query = query.order_by(col(MasterKey.key), col(MasterKey.position)).limit(_MOST_FOUND)
    return list(map(_ADAPTERS[kind].validate_json, session.scalars(query)))


def _keys(record: Record) -> Iterator[str]:
    if isinstance(record, Order):
        yield by_number(record.number)
        return
    yield by_id(record.id)
    yield from map(by_name, record.names)
    yield from map(by_tax_id, record.tax_ids)
    if isinstance(record, Vendor):
        yield from map(by_iban, record.ibans)
