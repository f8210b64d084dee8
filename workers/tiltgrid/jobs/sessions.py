"""Browsers that are signed in with an API key. Losing these only asks people to sign in again."""

import hashlib
import secrets
from uuid import UUID

from tiltgrid.jobs.broker import Broker

SECONDS = 12 * 3600


def start(broker: Broker, key_id: UUID) -> str:
    """The session's token, of which only a digest is stored."""
    token = secrets.token_hex(32)
    with broker.redis() as redis:
        redis.set(_name(token), key_id.bytes, ex=SECONDS)
    return token


def key_of(broker: Broker, token: str) -> UUID | None:
    with broker.redis() as redis:
        found = redis.get(_name(token))
    return UUID(bytes=found) if isinstance(found, bytes) else None


def end(broker: Broker, token: str) -> None:
    with broker.redis() as redis:
        redis.delete(_name(token))


def _name(token: str) -> str:
    return f"tiltgrid:session:{hashlib.sha256(token.encode()).hexdigest()}"
