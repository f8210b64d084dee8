"""The pages of a bill as pictures."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from uuid import UUID

from fastapi import Response

from tiltgrid.api.books.common import READERS, original, routes
from tiltgrid.api.context import Context, Given
from tiltgrid.document.errors import NotFoundError
from tiltgrid.payables import bills
from tiltgrid.web import painters
from tiltgrid.web.painters import Order

router = routes(dependencies=READERS, default_response_class=Response)

# Requests wait here, where they hold neither a file nor a thread that other routes need.
_threads = ThreadPoolExecutor(2, "pictures")


@router.get(
    "/documents/{document_id}/pages/{number}/image",
    responses={200: {"content": {"image/jpeg": {}}}},
)
async def get_image(context: Given, document_id: UUID, number: int) -> Response:
    """The page as a viewer shows it. Boxes are fractions of this picture."""
    jpeg = await asyncio.wrap_future(_threads.submit(_painted, context, document_id, number))
    return Response(jpeg, media_type="image/jpeg")


def _painted(context: Context, document_id: UUID, number: int) -> bytes:
    with context.backends.database.transaction() as session:
        newest = bills.newest(session, bills.find(session, document_id))
    if number not in newest.document.pages:
        raise NotFoundError(f"This document has no page {number}")
    data = original(context, newest.job_id)
    settings = context.settings
    return painters.paint(
        Order(data, newest.document.attachment, number, settings.limits, settings.job_memory_mb)
    )
