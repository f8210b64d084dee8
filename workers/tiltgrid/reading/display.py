"""The pictures of a file's pages, to which the boxes in its results refer."""

from collections.abc import Collection, Iterator

from tiltgrid.document.limits import Limits
from tiltgrid.reading import pictures
from tiltgrid.reading.budget import Budget
from tiltgrid.reading.contents import contents
from tiltgrid.reading.formats import Format, format_of
from tiltgrid.reading.pdf import viewer
from tiltgrid.reading.sighting import Grey


def shown_pages(
    data: bytes, limits: Limits, attachments: Collection[str | None]
) -> Iterator[tuple[str | None, int, Grey]]:
    """Attachment, page number and picture, for a file that `read` has accepted."""
    yield from ((None, *page) for page in enumerate(_pictures(data), 1))
    for attachment in contents(data, Budget(limits)):
        if attachment.name in attachments and isinstance(attachment.content, bytes):
            pages = enumerate(_pictures(attachment.content), 1)
            yield from ((attachment.name, *page) for page in pages)


def _pictures(data: bytes) -> Iterator[Grey]:
    match format_of(data):
        case Format.PICTURE:
            yield from pictures.shown_pages(data)
        case Format.PDF:
            with viewer.opened(data) as document:
                yield from (viewer.view(document, index).shown for index in range(len(document)))
