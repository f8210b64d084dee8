"""The limits, held against a PDF's streams before any library unpacks one."""

import re
import zlib
from functools import cache

from tiltgrid.reading.budget import Budget

_START = re.compile(rb"stream(?<!endstream)\r?\n")
_PICTURE = re.compile(rb"/Subtype\s*/Image\b")
_SIDES = [re.compile(rb"/%s\s+(\d{1,10})(\s+\d+\s+R)?" % key) for key in (b"Width", b"Height")]
_NUMBER_OBJECT = re.compile(rb"(?<!\d)(\d{1,10})\s+0\s+obj\s*(\d{1,10})\s*endobj")
_CHUNK = 512  # which unpacks to half a megabyte at most


def check_streams(data: bytes, budget: Budget) -> None:
    """A stream and its dictionary always lie in the file's plain bytes, so no parser is needed."""

    @cache
    def numbers() -> dict[bytes, bytes]:
        return dict(_NUMBER_OBJECT.findall(data))

    after = 0
    for start in _START.finditer(data):
        budget.check_time()
        dictionary = data[max(data.rfind(b"obj", after, start.start()), after) : start.start()]
        after = start.end()
        sides = [side.search(dictionary) for side in _SIDES]
        if _PICTURE.search(dictionary) and all(sides):
            budget.check_pixels(
                *(int(numbers().get(s[1], 0) if s[2] else s[1]) for s in sides if s)
            )
        elif b"/Fl" in dictionary:
            _inflate(memoryview(data)[after:], budget)


def _inflate(packed: memoryview, budget: Budget) -> None:
    """Count what the stream unpacks to, and keep none of it."""
    inflater = zlib.decompressobj()
    try:
        for at in range(0, len(packed), _CHUNK):
            budget.spend_unpacked(len(inflater.decompress(packed[at : at + _CHUNK])))
            if inflater.eof:
                return
    except zlib.error:  # encrypted, or packed in some other way as well
        return
