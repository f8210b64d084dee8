"""Reading /v1/documents."""

from typing import Annotated
from uuid import UUID

from fastapi import Query, Response

from tiltgrid.api.books import models, views
from tiltgrid.api.books.common import READERS, Cursor, routes
from tiltgrid.api.context import Given
from tiltgrid.api.problems import AsciiJson
from tiltgrid.document.errors import NotFoundError
from tiltgrid.payables import bills, listing, words
from tiltgrid.payables.revision import State

router = routes(dependencies=READERS)


@router.get("/documents", response_model=models.Listing)
def list_documents(
    context: Given,
    state: State = "review",
    after: Cursor = "",
    limit: Annotated[int, Query(ge=1, le=200)] = 50,
    newest_first: bool = False,
) -> Response:
    """By default the review queue, oldest first."""
    with context.backends.database.transaction() as session:
        page = listing.page_from_newest if newest_first else listing.page
        found = page(session, state, int(after or 0), limit + 1)
        return AsciiJson(
            {
                "documents": views.summaries(session, found[:limit]),
                "count": listing.count(session, state),
                "next": str(found[limit - 1].arrival) if len(found) > limit else None,
            }
        )


@router.get("/documents/{document_id}", response_model=models.Standing)
def get_document(context: Given, document_id: UUID) -> Response:
    with context.backends.database.transaction() as session:
        return AsciiJson(views.standing(session, bills.find(session, document_id)))


@router.get("/documents/{document_id}/next")
def get_next(context: Given, document_id: UUID) -> models.Following:
    """The next bill in review; null if there is no other."""
    with context.backends.database.transaction() as session:
        return models.Following(document_id=listing.next_in_review(session, document_id))


@router.get("/documents/{document_id}/history", response_model=models.History)
def get_history(context: Given, document_id: UUID) -> Response:
    """Every revision, oldest first."""
    with context.backends.database.transaction() as session:
        return AsciiJson({"revisions": views.history(session, bills.find(session, document_id))})


@router.get("/documents/{document_id}/pages/{number}/words", response_model=models.Words)
def get_words(context: Given, document_id: UUID, number: int) -> Response:
    """Line by line, with boxes on the page as a viewer shows it."""
    with context.backends.database.transaction() as session:
        pages = words.load(session, bills.find(session, document_id).id, [number])
    if not pages:
        raise NotFoundError(f"No words of page {number} are kept for this document")
    (page,) = pages
    lines = [[{"text": w.text, "box": page.shown(w.box)} for w in line] for line in page.lines]
    return AsciiJson({"lines": lines})
