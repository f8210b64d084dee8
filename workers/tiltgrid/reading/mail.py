"""The attachments of a mail."""

import base64
import codecs
import email
import email.policy
from collections.abc import Iterator
from email.message import Message
from typing import Any

from tiltgrid.reading.attachment import Attachment
from tiltgrid.reading.budget import Budget
from tiltgrid.reading.errors import DamagedFileError, LimitError, NestedTooDeepError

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
    budget.check_entries(data.count(b"\nContent-Type:"))
    try:
        mail = email.message_from_bytes(
            data.removeprefix(codecs.BOM_UTF8), policy=email.policy.default
        )
        for number, part in enumerate(_attached(mail), 1):
            content = _content(part)
            budget.spend_unpacked(len(content))
            inline = part.get_content_maintype() == "image" and (
                "Content-ID" in part or part.get_content_disposition() == "inline"
            )
            yield Attachment(part.get_filename() or f"attachment-{number}", content, inline)
    except LimitError:
        raise
    except RecursionError as error:
        raise NestedTooDeepError("The mail's parts lie too deep in one another.") from error
    except Exception as error:  # the header parser raises many kinds
        raise DamagedFileError("The mail is damaged.") from error


def _attached(part: Any) -> Iterator[Message]:
    kind = part.get_content_type()
    if kind.startswith("multipart/") and part.is_multipart():
        for child in part.get_payload():
            yield from _attached(child)
    elif kind not in _NO_BILLS and (kind not in _TEXT or part.get_filename()):
        yield part


def _content(part: Any) -> bytes:
    if not part.is_multipart():
        return bytes(part.get_payload(decode=True) or b"")
    forwarded = part.get_payload(0).as_bytes(policy=email.policy.compat32)
    # The standard forbids this encoding for a forwarded mail, so the parser leaves it undone.
    is_encoded = part.get("Content-Transfer-Encoding", "").lower() == "base64"
    return base64.b64decode(forwarded) if is_encoded else bytes(forwarded)
