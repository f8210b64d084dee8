"""The attachments of a mail.

The standard library parses the headers only: on a whole mail it takes ten times its size in memory.
"""

import binascii
import codecs
import email.policy
import re
from collections.abc import Iterator
from email.message import Message
from email.parser import BytesHeaderParser
from itertools import chain, pairwise

from tiltgrid.document.errors import InputError
from tiltgrid.reading.attachment import Attachment
from tiltgrid.reading.budget import Budget
from tiltgrid.reading.errors import DamagedFileError, LimitError, NestedTooDeepError

_END_OF_HEADERS = re.compile(rb"(?:\A|\n)\r?\n")
_LONGEST_HEADERS = 200_000
_DEEPEST_PART = 20
_TEXT = {"text/plain", "text/html"}
_NO_BILLS = {
    "application/applefile",
    "application/ics",
    "application/pgp-keys",
    "application/pgp-signature",
    "application/pkcs7-signature",
    "application/x-pkcs7-signature",
    "text/calendar",
    "text/vcard",
    "text/x-amp-html",
    "text/x-vcard",
}


def unpack(data: bytes, budget: Budget) -> Iterator[Attachment]:
    start = len(codecs.BOM_UTF8) if data.startswith(codecs.BOM_UTF8) else 0
    try:
        for number, (headers, body) in enumerate(_parts(memoryview(data)[start:], 0), 1):
            budget.check_entries(number)
            kind, name = headers.get_content_type(), headers.get_filename()
            if kind in _NO_BILLS or (kind in _TEXT and not name):
                continue
            content = _decoded(headers, body)
            budget.spend_unpacked(len(content) if isinstance(content, bytes) else 0)
            inline = kind.startswith("image/") and (
                "Content-ID" in headers or headers.get_content_disposition() == "inline"
            )
            yield Attachment(name or f"attachment-{number}", content, inline)
    except LimitError:
        raise
    except Exception as error:  # the header parser raises many kinds
        raise DamagedFileError("The mail is damaged.") from error


def _parts(part: memoryview, depth: int) -> Iterator[tuple[Message, memoryview]]:
    if depth > _DEEPEST_PART:
        raise NestedTooDeepError("The mail's parts lie too deep in one another.")
    end = _END_OF_HEADERS.search(part[:_LONGEST_HEADERS])
    split = end.end() if end else _LONGEST_HEADERS
    headers = BytesHeaderParser(policy=email.policy.default).parsebytes(bytes(part[:split]))
    body, boundary = part[max(split - 1, 0) :], headers.get_boundary()
    if headers.get_content_maintype() != "multipart" or not boundary:
        yield headers, body[1:]
        return
    # RFC 2046, 5.1.1. A mail that was cut short lacks the last one.
    delimiters = re.finditer(rb"\n--%s(--)?[ \t]*(?:\r?\n|\Z)" % re.escape(boundary.encode()), body)
    for this, following in pairwise(chain(delimiters, [None])):
        if this is None or this[1]:
            return
        child = body[this.end() : following.start() if following else None]
        yield from _parts(child[:-1] if bytes(child[-1:]) == b"\r" else child, depth + 1)


def _decoded(headers: Message, body: memoryview) -> bytes | InputError:
    match headers.get("Content-Transfer-Encoding", "").strip().lower():
        case "base64":
            try:
                return binascii.a2b_base64(b"".join([body, b"=="]))  # some leave out the padding
            except binascii.Error:
                return DamagedFileError("The attachment is damaged or incomplete.")
        case "quoted-printable":
            return binascii.a2b_qp(body)
    return bytes(body)
