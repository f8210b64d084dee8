"""Bills as files: the original, UBL and CSV."""

from collections.abc import Iterator
from itertools import chain, islice
from typing import Annotated, Any, Literal
from urllib.parse import quote
from uuid import UUID

from fastapi import Query, Response
from fastapi.responses import StreamingResponse
from pydantic import AwareDatetime

from tiltgrid.api.books.common import READERS, original, routes
from tiltgrid.api.context import Given
from tiltgrid.erp import approved, spreadsheet, ubl
from tiltgrid.jobs import lookup
from tiltgrid.payables import bills, master_data
from tiltgrid.payables.master_files.records import Company, Vendor
from tiltgrid.reading.formats import Format, format_of

router = routes(dependencies=READERS, default_response_class=Response)

_LINES_A_CHUNK = 500
_Bound = Annotated[AwareDatetime | None, Query(description="Of the approval, with a time zone")]


def _gives(*media_types: str) -> dict[int | str, dict[str, Any]]:
    return {200: {"content": {media_type: {} for media_type in media_types}}}


@router.get(
    "/documents/{document_id}/original",
    responses=_gives("application/pdf", "application/octet-stream"),
)
def get_original(context: Given, document_id: UUID) -> Response:
    """The file as it was sent, which may hold other documents too."""
    with context.backends.database.transaction() as session:
        job = lookup.job(session, bills.find(session, document_id).job_id)
    data = original(context, job.id)
    media_type = "application/pdf" if format_of(data) is Format.PDF else "application/octet-stream"
    name = job.source.replace("\\", "/").rpartition("/")[2][-200:]
    return Response(data, media_type=media_type, headers=_download(name or "original"))


@router.get("/documents/{document_id}/ubl", responses=_gives("application/xml"))
def get_ubl(context: Given, document_id: UUID) -> Response:
    """An approved bill as UBL 2.1, or a list of what it lacks for that."""
    with context.backends.database.transaction() as session:
        payable = approved.one(session, document_id)
        company = master_data.get(session, Company, payable.company_id)
        vendor = master_data.get(session, Vendor, payable.vendor_id)
    headers = _download(f"{document_id}.xml")
    return Response(
        ubl.write(payable, company, vendor), media_type="application/xml", headers=headers
    )


@router.get("/export/{rows}.csv", responses=_gives("text/csv"))
def export_csv(
    context: Given, rows: Literal["bills", "lines"], since: _Bound = None, until: _Bound = None
) -> Response:
    """The approved bills, a row for each bill or for each line item."""
    payables = approved.every(context.backends.database, since, until)
    first = list(islice(payables, 1))  # So that an outage is a 503, and not an empty file.
    write = spreadsheet.bills if rows == "bills" else spreadsheet.lines
    chunks = _chunks(write(chain(first, payables)))
    return StreamingResponse(chunks, media_type="text/csv", headers=_download(f"{rows}.csv"))


def _chunks(lines: Iterator[str]) -> Iterator[str]:
    """Each chunk costs a change of thread."""
    while chunk := "".join(islice(lines, _LINES_A_CHUNK)):
        yield chunk


def _download(name: str) -> dict[str, str]:
    """A browser saves the file. Shown, a sender's XML could run scripts as the clerk."""
    encoded = quote(name, safe="", errors="replace")
    return {
        "Content-Disposition": f"attachment; filename*=UTF-8''{encoded}",
        "X-Content-Type-Options": "nosniff",
    }
