"""API keys. Only a digest is stored; a key is 256 random bits, so a fast hash is enough."""

import hashlib
import secrets
from uuid import UUID, uuid4

from sqlalchemy import select
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session
from sqlmodel import col

from tiltgrid.jobs.tables import ApiKey


def generate() -> str:
    return f"tg_{secrets.token_hex(32)}"


def add(session: Session, name: str, key: str) -> None:
    row = insert(ApiKey).values(id=uuid4(), name=name, digest=_digest(key))
    session.execute(row.on_conflict_do_nothing())


def find(session: Session, key: str) -> UUID | None:
    return session.scalar(select(col(ApiKey.id)).filter_by(digest=_digest(key)))


def exist(session: Session) -> bool:
    return session.scalar(select(col(ApiKey.id)).limit(1)) is not None


def _digest(key: str) -> bytes:
    return hashlib.sha256(key.encode()).digest()
