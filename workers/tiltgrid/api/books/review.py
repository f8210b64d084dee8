"""Changing /v1/documents. Each action answers with the document as it then stands."""

from collections.abc import Callable
from typing import Annotated, Any
from uuid import UUID

from fastapi import Response
from pydantic import Field

from tiltgrid.api.books import models, views
from tiltgrid.api.books.common import Clerk, routes
from tiltgrid.api.context import Context, Given
from tiltgrid.api.problems import AsciiJson
from tiltgrid.api.requests import Strict
from tiltgrid.payables import bills, review
from tiltgrid.payables.edits import Edits
from tiltgrid.payables.review import Act

router = routes()


class Seen(Strict):
    revision: int = Field(description="The one that the caller saw; any other is a conflict")
    note: Annotated[str, Field(max_length=2000)] | None = None


class Edited(Seen):
    edits: Edits = review.NO_EDITS


class Approval(Edited):
    confirm: list[str] = Field([], description="`duplicate`, `bank_account_changed`")


@router.post("/documents/{document_id}/check", response_model=models.Check)
def check(context: Given, _: Clerk, document_id: UUID, body: Edited) -> Response:
    """What the edits would make of the bill. Nothing is saved."""
    with context.backends.database.transaction() as session:
        draft = review.check(session, document_id, body.revision, body.edits)
        return AsciiJson(views.check(session, draft))


@router.post("/documents/{document_id}/correct", response_model=models.Standing)
def correct(context: Given, clerk: Clerk, document_id: UUID, body: Edited) -> Response:
    """Save edits. The bill stays in review."""
    return _do(context, review.correct, _act(clerk, document_id, body), body.edits)


@router.post("/documents/{document_id}/recheck", response_model=models.Standing)
def recheck(context: Given, clerk: Clerk, document_id: UUID, body: Seen) -> Response:
    """Save the reasons as they are now, as after master data has changed."""
    return _do(context, review.recheck, _act(clerk, document_id, body))


@router.post("/documents/{document_id}/approve", response_model=models.Standing)
def approve(context: Given, clerk: Clerk, document_id: UUID, body: Approval) -> Response:
    """Save any edits, and send the bill to the ERP."""
    return _do(context, review.approve, _act(clerk, document_id, body), body.edits, body.confirm)


@router.post("/documents/{document_id}/reject", response_model=models.Standing)
def reject(context: Given, clerk: Clerk, document_id: UUID, body: Seen) -> Response:
    return _do(context, review.reject, _act(clerk, document_id, body))


@router.post("/documents/{document_id}/reopen", response_model=models.Standing)
def reopen(context: Given, clerk: Clerk, document_id: UUID, body: Seen) -> Response:
    """Return a rejected bill to review."""
    return _do(context, review.reopen, _act(clerk, document_id, body))


@router.post("/documents/{document_id}/revise", response_model=models.Standing)
def revise(context: Given, clerk: Clerk, document_id: UUID, body: Approval) -> Response:
    """Change an approved bill, and tell the ERP."""
    return _do(context, review.revise, _act(clerk, document_id, body), body.edits, body.confirm)


@router.post("/documents/{document_id}/withdraw", response_model=models.Standing)
def withdraw(context: Given, clerk: Clerk, document_id: UUID, body: Seen) -> Response:
    """Call an approved bill back from the ERP, into review."""
    return _do(context, review.withdraw, _act(clerk, document_id, body))


def _act(clerk: Clerk, document_id: UUID, body: Seen) -> Act:
    return Act(document_id, body.revision, clerk.name, body.note)


def _do(context: Context, action: Callable[..., object], act: Act, *arguments: Any) -> Response:
    with context.backends.database.transaction() as session:
        action(session, act, *arguments)
        return AsciiJson(views.standing(session, bills.find(session, act.document_id)))
