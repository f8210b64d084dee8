"""How a text too long for a network is shown to it in parts."""

from collections.abc import Iterator
from typing import NamedTuple


class Window(NamedTuple):
    """The pieces that are seen at once, and those of them whose vectors are kept."""

    seen: range
    kept: range


def windows(pieces: int, size: int, margin: int) -> Iterator[Window]:
    """Windows of near equal size, which between them keep each piece once.

    The `margin` pieces at a window's inner edge only serve as context.
    """
    count = 1 if pieces <= size else -(-pieces // (size - 2 * margin))
    for index in range(count):
        start, end = index * pieces // count, (index + 1) * pieces // count
        yield Window(range(max(start - margin, 0), min(end + margin, pieces)), range(start, end))
