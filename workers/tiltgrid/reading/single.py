"""One PDF, picture or e-invoice."""

from collections.abc import Iterable
from dataclasses import replace

from tiltgrid.document.errors import InputError
from tiltgrid.document.part import Part, PaymentCode
from tiltgrid.reading import einvoice, miniature, payment_codes, pictures
from tiltgrid.reading.budget import Budget
from tiltgrid.reading.errors import EmptyFileError, UnknownFormatError
from tiltgrid.reading.formats import Format, format_of
from tiltgrid.reading.layout import lay_out
from tiltgrid.reading.ocr.reader import read_words
from tiltgrid.reading.pdf import viewer
from tiltgrid.reading.pdf.reader import sight_pages
from tiltgrid.reading.pdf.streams import check_streams
from tiltgrid.reading.sighting import Grey, Sighting


def measure(data: bytes, budget: Budget) -> None:
    """Hold the file against the limits without decoding a page."""
    match format_of(data):
        case Format.PDF:
            check_streams(data, budget)
            with viewer.opened(data) as document:
                budget.spend_pages(len(document))
        case Format.PICTURE:
            for size in pictures.page_sizes(data):
                budget.check_pixels(*size)
                budget.spend_pages(1)
        case _:
            budget.spend_pages(1)


def read_single(data: bytes, budget: Budget, *, xml: bool) -> Part:
    """For a file that `measure` has passed."""
    match format_of(data):
        case Format.PDF:
            with viewer.opened(data) as document:
                part = _paged(sight_pages(document, data, budget))
                return _with_einvoice(part, viewer.attachments(document)) if xml else part
        case Format.PICTURE:
            return _paged((page, read_words(page, budget)) for page in pictures.shown_pages(data))
        case Format.XML if invoice := einvoice.parse(data):
            return Part(einvoice=invoice)
    if not data:
        raise EmptyFileError("The file is empty.")
    raise UnknownFormatError(
        "The file is no PDF, picture (PNG, JPEG, WebP, TIFF, HEIC), UBL or CII invoice, "
        "mail (.eml) or ZIP archive."
    )


def _paged(sighted: Iterable[tuple[Grey, list[Sighting]]]) -> Part:
    pages = []
    codes: list[PaymentCode] = []
    for number, (image, words) in enumerate(sighted, 1):
        page = lay_out(number, image.shape, words)
        pages.append(replace(page, picture=miniature.made(image, page.to_shown)))
        codes += payment_codes.find(image, number)
    return Part(pages=tuple(pages), payment_codes=tuple(codes))


def _with_einvoice(part: Part, attachments: Iterable[tuple[str, bytes]]) -> Part:
    """A broken e-invoice leaves the pages to be read, with its error beside them."""
    for _, data in attachments:
        try:
            if format_of(data) is Format.XML and (invoice := einvoice.parse(data)):
                return replace(part, einvoice=invoice, error=None)
        except InputError as error:
            part = replace(part, error=error)
    return part
