"""/v1/labels"""

from typing import Any

from fastapi import Response
from pydantic import BaseModel, Field

from tiltgrid.api.books.common import READERS, Cursor, routes
from tiltgrid.api.context import Given
from tiltgrid.api.problems import AsciiJson
from tiltgrid.payables import labels, listing

router = routes(dependencies=READERS)

_BILLS_AT_ONCE = 100


class LabelPage(BaseModel):
    labels: list[dict[str, Any]] = Field(description="Records of a label file, without `file`")
    next: str | None


@router.get("/labels", response_model=LabelPage)
def list_labels(context: Given, after: Cursor = "") -> Response:
    """The bills that a person approved, oldest first. A page before the last may be empty."""
    with context.backends.database.transaction() as session:
        found = listing.page(session, "approved", int(after or 0), _BILLS_AT_ONCE)
        records = [record for bill in found if (record := labels.record(session, bill))]
    following = str(found[-1].arrival) if len(found) == _BILLS_AT_ONCE else None
    return AsciiJson({"labels": records, "next": following})
