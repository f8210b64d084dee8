"""API keys. Only a digest is stored; a key is 256 random bits, so a fast hash is enough."""

import hashlib
import secrets
from collections.abc import Iterable
from dataclasses import dataclass
from uuid import UUID, uuid4

from sqlalchemy import Select, func, select, update
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session
from sqlmodel import col

from tiltgrid.document.errors import ForbiddenError, NotFoundError
from tiltgrid.jobs.tables import ApiKey
from tiltgrid.terms import Scope


class UnknownKeyError(NotFoundError):
    code = "unknown_key"


@dataclass(frozen=True)
class Caller:
    """The key that a request came with."""

    id: UUID
    name: str
    scopes: frozenset[str]

    def may(self, *scopes: Scope) -> bool:
        return not self.scopes.isdisjoint({"admin", *scopes})

    def owner_unless(self, scope: Scope) -> UUID | None:
        """Without `scope`, a key reaches only the jobs that it sent itself."""
        return None if self.may(scope) else self.id

    def require(self, *scopes: Scope) -> None:
        if not self.may(*scopes):
            raise ForbiddenError(f"This needs an API key with the scope {' or '.join(scopes)}")


def generate() -> str:
    return f"tg_{secrets.token_hex(32)}"


def add(session: Session, name: str, key: str, scopes: Iterable[Scope]) -> ApiKey:
    """A key that is known already, even a revoked one, stays as it is."""
    row = insert(ApiKey).values(
        id=uuid4(), name=name, digest=_digest(key), scopes=sorted({*scopes})
    )
    session.execute(row.on_conflict_do_nothing())
    return session.scalars(select(ApiKey).filter_by(digest=_digest(key))).one()


def find(session: Session, key: str) -> Caller | None:
    return _caller(session.scalar(_valid().filter_by(digest=_digest(key))))


def get(session: Session, key_id: UUID) -> Caller | None:
    """None once the key is revoked."""
    return _caller(session.scalar(_valid().filter_by(id=key_id)))


def valid(session: Session) -> list[ApiKey]:
    return list(session.scalars(_valid().order_by(col(ApiKey.created_at))))


def revoke(session: Session, key_id: UUID) -> None:
    """The row stays, as jobs and revisions name it."""
    revoked = update(ApiKey).filter_by(id=key_id, revoked_at=None).values(revoked_at=func.now())
    if session.scalar(revoked.returning(col(ApiKey.id))) is None:
        raise UnknownKeyError(f"There is no valid key {key_id}")


def _valid() -> Select[ApiKey]:
    return select(ApiKey).filter_by(revoked_at=None)


def _caller(key: ApiKey | None) -> Caller | None:
    return None if key is None else Caller(key.id, key.name, frozenset(key.scopes))


def _digest(key: str) -> bytes:
    return hashlib.sha256(key.encode()).digest()
