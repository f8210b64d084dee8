"""What a person can do with a bill. Each action adds a revision, and returns it."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from uuid import UUID

from sqlalchemy.orm import Session

from tiltgrid.document.extraction import Reason
from tiltgrid.payables import bills, drafts, errors, lessons
from tiltgrid.payables.bill_tables import Bill
from tiltgrid.payables.drafts import Draft
from tiltgrid.payables.edits import Edits
from tiltgrid.payables.revision import Change, ChangeKind, Revision, State

NO_EDITS = Edits()


@dataclass(frozen=True)
class Act:
    """`actor` acts on the `revision` that they saw."""

    document_id: UUID
    revision: int
    actor: str
    note: str | None = None


def check(session: Session, document_id: UUID, revision: int, edits: Edits = NO_EDITS) -> Draft:
    """What `edits` would make of the bill. Saves nothing, and waits for nobody."""
    bill = _seen(bills.find(session, document_id), revision)
    return drafts.draft(session, bill, edits, lock=False)


def correct(session: Session, act: Act, edits: Edits) -> Revision:
    return _hold(session, act, "review", "corrected", edits=edits)


def recheck(session: Session, act: Act) -> Revision:
    """Against master data, the policy and the other bills as they are now."""
    return _hold(session, act, "review", "rechecked")


def approve(
    session: Session, act: Act, edits: Edits = NO_EDITS, confirm: Collection[str] = ()
) -> Revision:
    """`confirm` names the codes among `Draft.explicit` that the person has looked into."""
    return _release(session, act, "review", "approved", edits, confirm)


def revise(session: Session, act: Act, edits: Edits, confirm: Collection[str] = ()) -> Revision:
    """Corrects and approves a bill that has gone out."""
    return _release(session, act, "approved", "revised", edits, confirm)


def reject(session: Session, act: Act) -> Revision:
    return _hold(session, act, "review", "rejected", _by(act, drafts.REJECTED, "rejected this"))


def reopen(session: Session, act: Act) -> Revision:
    return _hold(session, act, "rejected", "reopened")


def withdraw(session: Session, act: Act) -> Revision:
    """Calls a bill back from the ERP, into review."""
    return _hold(session, act, "approved", "withdrawn", _by(act, "withdrawn", "withdrew this"))


def take_back(session: Session, bill: Bill, actor: str, refusal: str) -> Revision:
    """The ERP has refused the newest event of `bill`, which is locked."""
    act = Act(bill.id, bill.revision, actor, refusal)
    reason = Reason("erp_refused", f"The ERP refused this: {refusal}")
    return _hold(session, act, bill.state, "refused", reason)


def _hold(
    session: Session,
    act: Act,
    state: State,
    kind: ChangeKind,
    *reasons: Reason,
    edits: Edits = NO_EDITS,
) -> Revision:
    bill, draft = _prepared(session, act, state, edits)
    verdict = draft.verdict.held(*reasons)
    if not verdict.document.reasons:
        verdict = verdict.held(drafts.AWAITING)
    bills.add_revision(
        session, bill, draft.base.position, verdict, Change(kind, act.actor, act.note)
    )
    lessons.forget(session, bill.id)
    return bills.newest(session, bill)


def _release(
    session: Session,
    act: Act,
    state: State,
    kind: ChangeKind,
    edits: Edits,
    confirm: Collection[str],
) -> Revision:
    bill, draft = _prepared(session, act, state, edits)
    if draft.blocking:
        raise errors.IncompleteError(" ".join(reason.message for reason in draft.blocking))
    if unconfirmed := [reason for reason in draft.explicit if reason.code not in confirm]:
        asked = (f"{one.message} To approve anyway, confirm `{one.code}`." for one in unconfirmed)
        raise errors.UnconfirmedError(" ".join(asked))
    document = draft.verdict.document
    verdict = replace(draft.verdict, document=replace(document, reasons=()))
    change = Change(kind, act.actor, act.note, overridden=document.reasons)
    bills.add_revision(session, bill, draft.base.position, verdict, change)
    lessons.teach(session, bill.id)
    return bills.newest(session, bill)


def _prepared(session: Session, act: Act, state: State, edits: Edits) -> tuple[Bill, Draft]:
    bill = _seen(bills.find(session, act.document_id, lock=True), act.revision)
    if bill.state != state:
        raise errors.WrongStateError(f"The bill's state is `{bill.state}`, not `{state}`")
    draft = drafts.draft(session, bill, edits, lock=True)
    if draft.faults:
        faults = (f"{path}: {fault}" for path, fault in draft.faults.items())
        raise errors.BadValueError(" ".join(faults))
    return bill, draft


def _seen(bill: Bill, revision: int) -> Bill:
    if bill.revision != revision:
        message = f"The bill is at revision {bill.revision}, not {revision}. Load it again."
        raise errors.StaleRevisionError(message)
    return bill


def _by(act: Act, code: str, deed: str) -> Reason:
    return Reason(code, f"{act.actor} {deed}" + (f": {act.note}" if act.note else "."))
