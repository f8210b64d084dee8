"""The single files in what was sent, however they are wrapped."""

from collections.abc import Iterator
from dataclasses import replace

from tiltgrid.document.errors import InputError
from tiltgrid.reading import archive, mail
from tiltgrid.reading.attachment import Attachment
from tiltgrid.reading.budget import Budget
from tiltgrid.reading.errors import LimitError, NoDocumentError
from tiltgrid.reading.formats import Format, format_of

UNPACKERS = {Format.MAIL: mail.unpack, Format.ARCHIVE: archive.unpack}


def contents(data: bytes, kind: Format, budget: Budget, depth: int = 1) -> Iterator[Attachment]:
    """A name is the path through the wrappings: `forwarded.eml/march.zip/bill.pdf`."""
    budget.check_depth(depth)
    is_empty = True
    for attachment in UNPACKERS[kind](data, budget):
        is_empty = False
        name = "".join(c if c.isprintable() else " " for c in attachment.name)
        content = attachment.content
        if isinstance(content, InputError) or (inner := format_of(content)) not in UNPACKERS:
            yield replace(attachment, name=name)
            continue
        try:
            for within in contents(content, inner, budget, depth + 1):
                yield replace(within, name=f"{name}/{within.name}")
        except LimitError:
            raise
        except InputError as error:
            yield Attachment(name, error)
    if is_empty:
        raise NoDocumentError(f"The {kind.name.lower()} has no file in it that could be a bill.")
