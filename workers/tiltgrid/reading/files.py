"""A file's bytes to its parts."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain

from tiltgrid.document.errors import InputError
from tiltgrid.document.limits import Limits
from tiltgrid.document.part import Part
from tiltgrid.reading.attachment import Attachment
from tiltgrid.reading.budget import Budget
from tiltgrid.reading.contents import WRAPPINGS, contents
from tiltgrid.reading.errors import (
    LimitError,
    NoDocumentError,
    PageTooLargeError,
    UnknownFormatError,
)
from tiltgrid.reading.formats import format_of
from tiltgrid.reading.single import measure, read_single

_PRICE = re.compile(r"(?<![\d.,])\d+(?:[.,]\d{3})*[.,]\d\d(?![.,/-]?\d)|[$€£¥₹] ?\d")
_MOST_WORDS_OF_A_SIGNATURE = 40


def read(data: bytes, limits: Limits = Limits(), *, xml: bool = True) -> Iterator[Part]:  # noqa: B008
    """One part for a PDF, picture or e-invoice; one for each file in a mail or archive, and
    for each PDF attached to a PDF.

    Raises an `InputError` if nothing can be read, or if the file is over a limit.
    `xml=False` ignores e-invoices inside PDFs.
    """
    budget = Budget(limits)
    budget.check_size(len(data))
    is_wrapping = format_of(data) in WRAPPINGS
    if not is_wrapping:
        measure(data, budget)
    # Unpacked twice, so that all is measured before any is read, yet only one is held at a time.
    faults = [_measured(attachment, budget) for attachment in contents(data, budget)]
    attachments = zip(contents(data, Budget(limits)), faults, strict=True)
    parts = (_part(attachment, fault, budget, xml=xml) for attachment, fault in attachments)
    own = [] if is_wrapping else [read_single(data, budget, xml=xml)]
    yield from _unless_all_failed(chain(own, filter(None, parts)))


def _measured(attachment: Attachment, budget: Budget) -> InputError | None:
    if isinstance(attachment.content, InputError):
        return attachment.content
    try:
        measure(attachment.content, budget)
    except InputError as error:
        return _its_own(error)
    return None


def _part(
    attachment: Attachment, fault: InputError | None, budget: Budget, *, xml: bool
) -> Part | None:
    """None for a picture that only adorns a mail."""
    budget.check_time()
    if fault or isinstance(attachment.content, InputError):
        return Part(attachment=attachment.name, error=fault)
    try:
        part = read_single(attachment.content, budget, xml=xml)
    except InputError as error:
        is_drawing = attachment.inline and isinstance(error, UnknownFormatError)
        return None if is_drawing else Part(attachment=attachment.name, error=_its_own(error))
    if attachment.inline and not _could_be_a_bill(part):
        return None
    return replace(part, attachment=attachment.name)


def _its_own(error: InputError) -> InputError:
    """The error, if it is the fault of one attachment alone. Otherwise it ends the file."""
    if isinstance(error, LimitError) and not isinstance(error, PageTooLargeError):
        raise error
    # Without the traceback, whose frames would keep the attachment in memory.
    return type(error)(*error.args)


def _could_be_a_bill(part: Part) -> bool:
    """Phones send photos inline too, so only its words tell a receipt from a logo."""
    text = "\n".join(page.text for page in part.pages)
    is_wordy = len(text.split()) > _MOST_WORDS_OF_A_SIGNATURE
    return bool(is_wordy or _PRICE.search(text) or part.payment_codes)


def _unless_all_failed(parts: Iterable[Part]) -> Iterator[Part]:
    parts = iter(parts)
    failed: list[Part] = []
    for part in parts:
        if part.pages or part.einvoice:
            yield from (*failed, part)
            yield from parts
            return
        failed.append(part)
    errors = [part.error for part in failed if part.error]
    kind = next((type(e) for e in errors if not isinstance(e, UnknownFormatError)), NoDocumentError)
    reasons = [f"{part.attachment}: {part.error}" for part in failed[:5]]
    raise kind(" ".join(["Nothing in the file can be read as a bill.", *reasons]))
