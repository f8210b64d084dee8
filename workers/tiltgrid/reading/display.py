"""The pictures of a file's pages, to which the boxes in its results refer."""

from collections.abc import Collection, Iterator

from PIL import Image

from tiltgrid.document.limits import Limits
from tiltgrid.reading import pictures
from tiltgrid.reading.budget import Budget
from tiltgrid.reading.contents import contents
from tiltgrid.reading.errors import NoDocumentError
from tiltgrid.reading.formats import Format, format_of
from tiltgrid.reading.pdf import viewer
from tiltgrid.reading.sighting import Grey

_PIXELS_FOR_A_SCREEN = 3e6


def shown_pages(
    data: bytes, limits: Limits, attachments: Collection[str | None]
) -> Iterator[tuple[str | None, int, Grey]]:
    """Attachment, page number and picture, for a file that `read` has accepted."""
    yield from ((None, *page) for page in enumerate(_pictures(data), 1))
    for attachment in contents(data, Budget(limits)):
        if attachment.name in attachments and isinstance(attachment.content, bytes):
            pages = enumerate(_pictures(attachment.content), 1)
            yield from ((attachment.name, *page) for page in pages)


def picture_of(data: bytes, limits: Limits, attachment: str | None, number: int) -> Image.Image:
    """One page for a screen, without drawing the others. A PDF's is in colour."""
    if attachment is not None:
        named = (one.content for one in contents(data, Budget(limits)) if one.name == attachment)
        data = next((content for content in named if isinstance(content, bytes)), b"")
    match format_of(data):
        case Format.PICTURE if (grey := pictures.shown_page(data, number - 1)) is not None:
            return Image.fromarray(grey)
        case Format.PDF:
            with viewer.opened(data) as document:
                return viewer.in_colour(document, number - 1, _PIXELS_FOR_A_SCREEN)
    raise NoDocumentError(f"The file has no page {number}.")


def _pictures(data: bytes) -> Iterator[Grey]:
    match format_of(data):
        case Format.PICTURE:
            yield from pictures.shown_pages(data)
        case Format.PDF:
            with viewer.opened(data) as document:
                yield from (viewer.view(document, index).shown for index in range(len(document)))
