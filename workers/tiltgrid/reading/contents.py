"""The single files in what was sent, however they are wrapped."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from tiltgrid.document.errors import InputError
from tiltgrid.reading import archive, mail
from tiltgrid.reading.attachment import Attachment
from tiltgrid.reading.budget import Budget
from tiltgrid.reading.errors import (
    DamagedFileError,
    LimitError,
    NoDocumentError,
    PasswordRequiredError,
)
from tiltgrid.reading.formats import Format, format_of
from tiltgrid.reading.pdf import viewer

WRAPPINGS = (Format.MAIL, Format.ARCHIVE)


def contents(data: bytes, budget: Budget, depth: int = 1) -> Iterator[Attachment]:
    """The files within. A name is the path to one: `forwarded.eml/march.zip/bill.pdf`."""
    kind = format_of(data)
    is_empty = True
    names: Counter[str] = Counter()
    for attachment in _UNPACKERS[kind](data, budget) if kind in _UNPACKERS else ():
        budget.check_depth(depth)
        is_empty = False
        name = "".join(c if c.isprintable() else " " for c in attachment.name)
        name = _distinct(name, names)
        content = attachment.content
        if isinstance(content, InputError) or format_of(content) not in WRAPPINGS:
            yield replace(attachment, name=name)
        if isinstance(content, InputError):
            continue
        try:
            for within in contents(content, budget, depth + 1):
                yield replace(within, name=f"{name}/{within.name}")
        except LimitError:
            raise
        except InputError as error:
            yield Attachment(name, error)
    if is_empty and kind in WRAPPINGS:
        raise NoDocumentError(f"The {kind.name.lower()} has no file in it that could be a bill.")


def _distinct(name: str, taken: Counter[str]) -> str:
    """Phones call every photo `image.jpeg`, and a bill's pages are found again by that name."""
    taken[name] += 1
    return name if taken[name] == 1 else _distinct(f"{name} ({taken[name]})", taken)


def _enclosed_pdfs(data: bytes, budget: Budget) -> Iterator[Attachment]:
    """A portfolio shows only a cover sheet, and carries its bills as attachments."""
    # A PDF that does not open is reported when its pages are read.
    with suppress(DamagedFileError, PasswordRequiredError), viewer.opened(data) as document:
        for name, content in viewer.attachments(document):
            if format_of(content) is Format.PDF:
                yield Attachment(name, content)


_UNPACKERS = {Format.MAIL: mail.unpack, Format.ARCHIVE: archive.unpack, Format.PDF: _enclosed_pdfs}
