"""Saving and loading revisions."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import asdict, fields
from functools import cache
from typing import Any
from uuid import UUID

from sqlalchemy import (
    ARRAY,
    Integer,
    RowMapping,
    Select,
    Table,
    Uuid,
    bindparam,
    cast,
    func,
    insert,
    select,
)
from sqlalchemy.orm import Session

from tiltgrid.columns import table_of
from tiltgrid.document.extraction import Document, Reason
from tiltgrid.document.fields import TABLES
from tiltgrid.payables.revision import READINGS, Booking, Change, Revision
from tiltgrid.payables.revision_rows import answer_of, cell_of, cells_of, field_columns, row_columns
from tiltgrid.payables.revision_tables import DocumentRow, FieldRow, LineItemRow, TaxLineRow

Key = tuple[UUID, int]

_DOCUMENTS, _FIELDS = table_of(DocumentRow), table_of(FieldRow)
_TABLES = {"line_items": table_of(LineItemRow), "tax_lines": table_of(TaxLineRow)}
_UNBOOKED, _EXTRACTED = Booking(), Change("extracted")


def save(
    session: Session,
    job_id: UUID,
    position: int,
    document: Document,
    booking: Booking = _UNBOOKED,
    change: Change = _EXTRACTED,
) -> None:
    head = {
        "id": document.document_id,
        "revision": document.revision,
        "job_id": job_id,
        "position": position,
        "model": document.model,
        "type": document.type,
        "attachment": document.attachment,
        "pages": list(document.pages),
        "decision": document.decision,
        "reasons": list(map(vars, document.reasons)),
        "answers": list(map(asdict, document.answers)),
        "change": change.kind,
        "actor": change.actor,
        "note": change.note,
        "overridden": list(map(vars, change.overridden)),
    }
    session.execute(insert(_DOCUMENTS), head | vars(booking))
    parts = {_FIELDS: [field_columns(*named) for named in document.fields.items()]}
    for name, table in _TABLES.items():
        parts[table] = [row_columns(TABLES[name], cells) for cells in getattr(document, name)]
    key = {"document_id": document.document_id, "revision": document.revision}
    for table, rows in parts.items():
        if rows:
            numbered = [key | row | {"position": index} for index, row in enumerate(rows)]
            session.execute(insert(table), numbered)


def load(session: Session, job_ids: Sequence[UUID]) -> defaultdict[UUID, list[Document]]:
    """By job, the newest revision of each of its documents."""
    keys = select(_DOCUMENTS.c.id, _DOCUMENTS.c.revision).where(_DOCUMENTS.c.job_id.in_(job_ids))
    newest = dict(session.execute(keys.order_by("position", "revision")).all())
    documents = defaultdict(list)
    for revision in at(session, list(newest.items())):
        documents[revision.job_id].append(revision.document)
    return documents


def history(session: Session, document_id: UUID) -> list[Revision]:
    """Every revision, oldest first."""
    numbers = select(_DOCUMENTS.c.revision).filter_by(id=document_id).order_by("revision")
    return at(session, [(document_id, number) for number in session.scalars(numbers)])


def read_and_reviewed(session: Session, document_id: UUID) -> tuple[Revision, Revision] | None:
    """The machine's last reading beside what a person approved, if that approval still stands."""
    revisions = history(session, document_id)
    if revisions and revisions[-1].state == "approved":
        read = [revision for revision in revisions if revision.change.kind in READINGS][-1]
        return None if read is revisions[-1] else (read, revisions[-1])
    return None


def at(session: Session, keys: Sequence[Key]) -> list[Revision]:
    """In the order of `keys`, without those that have been erased."""
    if not keys:
        return []
    header = _rows(session, _FIELDS, keys)
    lines, taxes = (_rows(session, table, keys) for table in _TABLES.values())
    # Last, so that a revision which is erased meanwhile is absent, and never a part of itself.
    heads = _rows(session, _DOCUMENTS, keys)
    return [
        _revision(head, header[key], lines[key], taxes[key]) for key in keys for head in heads[key]
    ]


def _rows(session: Session, table: Table, keys: Sequence[Key]) -> dict[Key, list[RowMapping]]:
    ids, numbers = map(list, zip(*set(keys), strict=True))
    rows, owner = defaultdict(list), _owner(table)
    for row in session.execute(_by_keys(table), {"ids": ids, "numbers": numbers}).mappings().all():
        rows[row[owner], row["revision"]].append(row)
    return rows


@cache
def _by_keys(table: Table) -> Select[Any]:
    ids, numbers = cast(bindparam("ids"), ARRAY(Uuid)), cast(bindparam("numbers"), ARRAY(Integer))
    wanted = func.unnest(ids, numbers).table_valued("id", "revision").render_derived()
    same = (table.c[_owner(table)] == wanted.c.id) & (table.c.revision == wanted.c.revision)
    return select(table).join(wanted, same).order_by(table.c.position)


def _owner(table: Table) -> str:
    return "id" if table is _DOCUMENTS else "document_id"


def _revision(
    head: RowMapping, header: list[RowMapping], lines: list[RowMapping], taxes: list[RowMapping]
) -> Revision:
    document = Document(
        document_id=head["id"],
        revision=head["revision"],
        model=head["model"],
        type=head["type"],
        attachment=head["attachment"],
        pages=tuple(head["pages"]),
        reasons=_reasons(head["reasons"]),
        fields={row["name"]: cell_of(row) for row in header},
        tax_lines=tuple(map(cells_of, taxes)),
        line_items=tuple(map(cells_of, lines)),
        answers=tuple(map(answer_of, head["answers"])),
    )
    return Revision(
        document=document,
        job_id=head["job_id"],
        position=head["position"],
        booking=Booking(**{field.name: head[field.name] for field in fields(Booking)}),
        change=Change(head["change"], head["actor"], head["note"], _reasons(head["overridden"])),
        created_at=head["created_at"],
    )


def _reasons(stored: Iterable[dict[str, Any]]) -> tuple[Reason, ...]:
    return tuple(Reason(**reason) for reason in stored)
