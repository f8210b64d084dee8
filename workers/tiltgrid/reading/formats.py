"""What a file is, told by its content."""

import re
from enum import Enum, auto


class Format(Enum):
    PDF = auto()
    PICTURE = auto()
    XML = auto()
    MAIL = auto()
    ARCHIVE = auto()


_PICTURE = (
    rb"\x89PNG|\xff\xd8\xff|RIFF....WEBP|II[*+]\0|MM\0[*+]|GIF8[79]a|BM....\0\0\0\0"
    rb"|....ftyp(?:hei[cxms]|hev[cxms]|m[is]f1)"
)
_HEADER = rb"[!-9;-~]+:.*\n(?:[ \t].*\n)*"
# In order: a mail or archive may hold a PDF near its start, and a PDF may begin with litter.
_SIGNATURES = {
    Format.PICTURE: re.compile(_PICTURE, re.DOTALL),
    Format.ARCHIVE: re.compile(rb"PK(?:\x03\x04|\x05\x06|\x07\x08)"),
    Format.MAIL: re.compile(
        rb"(?:\xef\xbb\xbf)?(?:From .*\n)?(?:%s)*?(?:From|MIME-Version|Received):" % _HEADER,
        re.IGNORECASE,
    ),
    Format.PDF: re.compile(rb".{0,1024}?%PDF-", re.DOTALL),
    Format.XML: re.compile(rb"(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)?[\s\0]*<"),
}


def format_of(data: bytes) -> Format | None:
    head = data[:65536]
    return next((kind for kind, signature in _SIGNATURES.items() if signature.match(head)), None)
