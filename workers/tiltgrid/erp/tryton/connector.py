"""The loop: take an event, bring Tryton up to it, and only then acknowledge it.

Each step can be repeated, so the connector keeps no state, and may be killed at any moment.
"""

import time

import structlog

from tiltgrid.document.errors import UnavailableError
from tiltgrid.erp.payable import Payable
from tiltgrid.erp.tryton import invoices, lookups
from tiltgrid.erp.tryton.rpc import OvertakenError, RefusalError, Tryton
from tiltgrid.erp.tryton.service import Event, Service

log = structlog.get_logger(__name__)

_WAIT_SECONDS = 25
_FIRST_PAUSE, _LONGEST_PAUSE = 0.5, 30


def run(service: Service, tryton: Tryton, *, once: bool) -> None:
    """With `once`, it ends when no event is left."""
    pause = _FIRST_PAUSE
    while True:
        try:
            lookups.check_rights(tryton)
            events = service.pending(0 if once else _WAIT_SECONDS)
            for event in events:
                service.acknowledge(event, answer(event, service, tryton))
                pause = _FIRST_PAUSE
            if once and not events:
                return
        except OvertakenError:
            continue
        except UnavailableError as error:
            log.warning("waiting", cause=str(error), seconds=pause)
            time.sleep(pause)
            pause = min(2 * pause, _LONGEST_PAUSE)


def answer(event: Event, service: Service, tryton: Tryton) -> dict[str, str]:
    about = {name: event[name] for name in ("event_id", "type", "document_id", "revision")}
    payable = Payable.from_published(event["document"])
    try:
        if event["type"] == "withdrawn":
            invoice = invoices.withdraw(tryton, payable)
        else:
            invoice = invoices.draft(tryton, payable)
            invoices.attach(tryton, invoice, payable.source, lambda: service.original(event))
    except RefusalError as refusal:
        # Tryton words a missing right like a fault of the bill.
        lookups.check_rights(tryton)
        log.info("refused", **about)
        return {"refusal": str(refusal)[:5000]}
    log.info("booked", invoice=invoice, **about)
    return {"erp_id": str(invoice)} if invoice else {}
