"""Stored values as the JSON that models.py describes."""

from dataclasses import replace
from typing import Any

from fastapi.encoders import jsonable_encoder
from sqlalchemy.orm import Session

from tiltgrid.api.books.models import Answer
from tiltgrid.document.fields import REQUIRED_FIELDS
from tiltgrid.erp import acknowledgements, approved
from tiltgrid.payables import bills, drafts, revisions
from tiltgrid.payables.bill_tables import Bill
from tiltgrid.payables.drafts import Draft
from tiltgrid.payables.edits import Edits
from tiltgrid.payables.outbox_tables import EventRow
from tiltgrid.payables.revision import Revision

Json = dict[str, Any]


def standing(session: Session, bill: Bill) -> Json:
    draft = drafts.draft(session, bill, Edits(), lock=False) if bill.state == "review" else None
    return {
        "state": bill.state,
        "received_at": bill.received_at.isoformat(),
        "erp_id": bill.erp_id,
        "document": _published(session, draft.base if draft else bills.newest(session, bill)),
        "check": check(session, draft) if draft else None,
    }


def check(session: Session, draft: Draft) -> Json:
    verdict = draft.verdict
    unsaved = replace(draft.base, document=verdict.document, booking=verdict.booking)
    return {
        "document": _published(session, unsaved),
        "faults": draft.faults,
        "blocking": [reason.code for reason in draft.blocking],
        "confirm": [reason.code for reason in draft.explicit],
        "duplicate_of": verdict.duplicate_of and str(verdict.duplicate_of),
    }


def summaries(session: Session, listed: list[Bill]) -> list[Json]:
    received = {bill.id: bill.received_at for bill in listed}
    stored = revisions.at(session, [(bill.id, bill.revision) for bill in listed])
    return [
        {
            "document_id": str(document.document_id),
            "revision": document.revision,
            "job_id": str(payable.job_id),
            "source": payable.source,
            "received_at": received[document.document_id].isoformat(),
            "type": document.type,
            "reasons": list(map(vars, document.reasons)),
            "values": {
                n: document.fields[n].value for n in REQUIRED_FIELDS if n in document.fields
            },
        }
        for payable in approved.payables(session, stored)
        for document in [payable.document]
    ]


def history(session: Session, bill: Bill) -> list[Json]:
    stored = revisions.history(session, bill.id)
    events = {one.revision: answer(one) for one in acknowledgements.of_document(session, bill.id)}
    return [
        {
            "change": one.change.kind,
            "actor": one.change.actor,
            "note": one.change.note,
            "created_at": one.created_at.isoformat(),
            "state": one.state,
            "overridden": list(map(vars, one.change.overridden)),
            "event": jsonable_encoder(events.get(one.document.revision)),
            "document": payable.published(),
        }
        for one, payable in zip(stored, approved.payables(session, stored), strict=True)
    ]


def answer(event: EventRow) -> Answer:
    values = {name: getattr(event, name) for name in Answer.model_fields if name != "event_id"}
    return Answer(event_id=event.id, **values)


def _published(session: Session, revision: Revision) -> Json:
    return approved.payables(session, [revision])[0].published()
