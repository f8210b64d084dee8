"""A file inside a mail or archive."""

from dataclasses import dataclass

from tiltgrid.document.errors import InputError


@dataclass(frozen=True)
class Attachment:
    """`content` is an error if it could not be unpacked. `inline` is shown in a mail's text."""

    name: str
    content: bytes | InputError
    inline: bool = False
