"""/v1/webhooks"""

from typing import Annotated
from uuid import UUID

from fastapi import Depends
from pydantic import BaseModel, Field, HttpUrl

from tiltgrid.api.books.common import CURSOR, routes
from tiltgrid.api.context import Given, allowed
from tiltgrid.api.requests import Strict
from tiltgrid.erp.webhooks import endpoints
from tiltgrid.erp.webhooks.endpoints import Webhook

router = routes(dependencies=[Depends(allowed("admin"))])


class NewWebhook(Strict):
    url: HttpUrl


class Registered(BaseModel):
    id: UUID
    url: str
    secret: str = Field(description="Shown only here")


class Webhooks(BaseModel):
    webhooks: list[Webhook]


class Replay(Strict):
    after: Annotated[str, Field(pattern=CURSOR)] | None = Field(
        None, description="A cursor of the feed; `0` for every event"
    )


@router.post("/webhooks", status_code=201)
def add_webhook(context: Given, body: NewWebhook) -> Registered:
    """The endpoint gets every event from now on."""
    with context.backends.database.transaction() as session:
        endpoint = endpoints.register(session, str(body.url))
        return Registered(id=endpoint.id, url=endpoint.url, secret=endpoint.secret)


@router.get("/webhooks")
def list_webhooks(context: Given) -> Webhooks:
    with context.backends.database.transaction() as session:
        return Webhooks(webhooks=[endpoints.standing(session, e) for e in endpoints.every(session)])


@router.delete("/webhooks/{webhook_id}", status_code=204)
def remove_webhook(context: Given, webhook_id: UUID) -> None:
    with context.backends.database.transaction() as session:
        endpoints.remove(session, webhook_id)


@router.post("/webhooks/{webhook_id}/replay")
def replay_webhook(context: Given, webhook_id: UUID, body: Replay) -> Webhook:
    """Try the waiting events now. With `after`, also send the events after it again."""
    with context.backends.database.transaction() as session:
        endpoint = endpoints.find(session, webhook_id)
        endpoints.replay(session, endpoint, None if body.after is None else int(body.after or 0))
        return endpoints.standing(session, endpoint)
