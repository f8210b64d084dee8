"""What reading yields for a file, or for one attachment of a mail or archive."""

from dataclasses import dataclass

from tiltgrid.document.errors import InputError
from tiltgrid.document.extraction import Cells, Document
from tiltgrid.document.page import Page


@dataclass(frozen=True, kw_only=True)
class PaymentCode:
    """The header fields that a payment QR code on page `page` states."""

    page: int
    fields: Cells


@dataclass(frozen=True, kw_only=True)
class Part:
    """`error` is set for an attachment that could not be read, so that it is not lost unseen."""

    attachment: str | None = None
    pages: tuple[Page, ...] = ()
    einvoice: Document | None = None
    payment_codes: tuple[PaymentCode, ...] = ()
    error: InputError | None = None
