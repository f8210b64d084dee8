"""Signed requests to one endpoint, until nothing is due for it."""

import asyncio
import json
from datetime import UTC, datetime

import httpx
import structlog
from standardwebhooks import Webhook

from tiltgrid.erp.webhooks import deliveries
from tiltgrid.erp.webhooks.deliveries import Claim
from tiltgrid.jobs.database import Database
from tiltgrid.payables.outbox_tables import Endpoint
from tiltgrid.proxies import may_use_proxy

log = structlog.get_logger(__name__)

DEADLINE_SECONDS = 15


def drain(database: Database, endpoint: Endpoint) -> None:
    if claims := _claimed(database, endpoint):
        asyncio.run(_drain(database, endpoint, claims))


async def _drain(database: Database, endpoint: Endpoint, claims: list[Claim]) -> None:
    """Only cancelling bounds a whole request: an answer that trickles in passes any timeout."""
    async with httpx.AsyncClient(timeout=None, trust_env=may_use_proxy(endpoint.url)) as http:
        while claims:
            errors = await asyncio.gather(*(_send(http, endpoint, one) for one in claims))
            with database.transaction() as session:
                deliveries.settle(session, endpoint.id, dict(zip(claims, errors, strict=True)))
            if failed := [error for error in errors if error]:
                log.warning("webhook failed", webhook_id=str(endpoint.id), cause=failed[0])
                if len(failed) == len(claims):
                    return  # A dead endpoint gets one batch a round, however much is waiting.
            claims = _claimed(database, endpoint)


def _claimed(database: Database, endpoint: Endpoint) -> list[Claim]:
    with database.transaction() as session:
        return deliveries.claim(session, endpoint.id)


async def _send(http: httpx.AsyncClient, endpoint: Endpoint, claim: Claim) -> str | None:
    """Why the event was not accepted, or None. Redirects are not followed, nor bodies read."""
    body, now = json.dumps(claim.event), datetime.now(UTC)
    headers = {
        "content-type": "application/json",
        "webhook-id": str(claim.event_id),
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": Webhook(endpoint.secret).sign(str(claim.event_id), now, body),
    }
    try:
        async with (
            asyncio.timeout(DEADLINE_SECONDS),
            http.stream("POST", endpoint.url, content=body, headers=headers) as answer,
        ):
            return None if answer.is_success else f"It answered {answer.status_code}"
    except TimeoutError:
        return f"No answer within {DEADLINE_SECONDS} s"
    except httpx.HTTPError as error:
        return f"No answer: {type(error).__name__}"  # The message may hold the URL's secrets.
