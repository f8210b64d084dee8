"""The digests by which bills find each other, and the locks that let them do so at once."""

import hashlib
import json
from collections.abc import Collection, Iterable
from uuid import UUID

from sqlalchemy import delete, select, text
from sqlalchemy.orm import Session
from sqlmodel import col

from tiltgrid.payables.bill_tables import Fingerprint

_LOCK_SPACE = 0x7467_0003
_LOCKS = 2048  # So that a file of many bills cannot fill Postgres's table of locks.
_LOCK = text("SELECT pg_advisory_xact_lock(:space, n) FROM unnest(CAST(:locks AS int[])) n")
_ADD = text(
    "INSERT INTO fingerprints (digest, document_id, approved)"
    " SELECT unnest(CAST(:digests AS bytea[])), :own, :approved ON CONFLICT DO NOTHING"
)
_TAKEN = text(
    "SELECT sought FROM unnest(CAST(:digests AS bytea[])) sought, LATERAL ("
    " SELECT FROM fingerprints WHERE digest = sought AND document_id <> :own LIMIT 1) found"
)


def digest(*parts: object) -> bytes:
    return hashlib.sha256(json.dumps(parts).encode()).digest()[:16]


def lock(session: Session, digests: Iterable[bytes]) -> None:
    """Until the commit. A transaction takes all its locks in one call, so none can deadlock."""
    locks = sorted({int.from_bytes(one) % _LOCKS for one in digests})
    session.execute(_LOCK, {"space": _LOCK_SPACE, "locks": locks})


def add(session: Session, document_id: UUID, digests: Collection[bytes], approved: bool) -> None:
    session.execute(_ADD, {"digests": list(digests), "own": document_id, "approved": approved})


def remove(session: Session, document_id: UUID) -> None:
    session.execute(delete(Fingerprint).filter_by(document_id=document_id))


def holder(session: Session, digests: Collection[bytes], own: UUID) -> tuple[UUID, bool] | None:
    """Another bill that has one of `digests`, and whether it is approved."""
    owner, approved = col(Fingerprint.document_id), col(Fingerprint.approved)
    others = select(owner, approved).where(col(Fingerprint.digest).in_(digests), owner != own)
    found = session.execute(others.order_by(approved.desc()).limit(1)).first()
    return (found[0], found[1]) if found else None


def taken(session: Session, digests: Collection[bytes], own: UUID) -> set[bytes]:
    """Those of `digests` that another bill has."""
    return set(session.scalars(_TAKEN, {"digests": list(digests), "own": own}))
