"""The endpoints that an admin registers."""

import base64
import secrets
from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from sqlalchemy import func, select, text, update
from sqlalchemy.orm import Session
from sqlmodel import col

from tiltgrid.document.errors import NotFoundError
from tiltgrid.erp import feed
from tiltgrid.payables.outbox_tables import Delivery, Endpoint

_AGAIN = text("""
    INSERT INTO deliveries (event_id, webhook_id, document_id, position, attempts)
    SELECT id, :endpoint, document_id, position, 0 FROM events WHERE position > :after FOR KEY SHARE
    ON CONFLICT DO NOTHING
""")


class UnknownWebhookError(NotFoundError):
    code = "unknown_webhook"


@dataclass(frozen=True, kw_only=True)
class Webhook:
    """`error` is why the oldest waiting event that has been tried was not accepted."""

    id: UUID
    url: str
    created_at: datetime
    waiting: int
    error: str | None


def register(session: Session, url: str) -> Endpoint:
    """It gets the events from now on."""
    while feed.place(session):
        pass
    endpoint = Endpoint(
        url=url, secret=f"whsec_{base64.b64encode(secrets.token_bytes(32)).decode()}"
    )
    session.add(endpoint)
    session.flush()
    return endpoint


def find(session: Session, webhook_id: UUID) -> Endpoint:
    if found := session.get(Endpoint, webhook_id):
        return found
    raise UnknownWebhookError(f"There is no webhook {webhook_id}")


def every(session: Session) -> list[Endpoint]:
    return list(session.scalars(select(Endpoint).order_by(col(Endpoint.created_at))))


def remove(session: Session, webhook_id: UUID) -> None:
    session.delete(find(session, webhook_id))


def replay(session: Session, endpoint: Endpoint, after: int | None) -> None:
    """Tries what is waiting now. Given a cursor of the feed, also sends all after it again."""
    waiting = update(Delivery).filter_by(webhook_id=endpoint.id)
    session.execute(waiting.values(attempts=0, due_at=func.now()))
    if after is not None:
        feed.check_cursor(session, after)
        session.execute(_AGAIN, {"endpoint": endpoint.id, "after": after})


def standing(session: Session, endpoint: Endpoint) -> Webhook:
    own = col(Delivery.webhook_id) == endpoint.id
    errors = select(col(Delivery.error)).where(own, col(Delivery.error).is_not(None))
    return Webhook(
        id=endpoint.id,
        url=endpoint.url,
        created_at=endpoint.created_at,
        waiting=session.execute(select(func.count()).where(own)).scalar_one(),
        error=session.scalar(errors.order_by(col(Delivery.position)).limit(1)),
    )
