"""Lone digits, such as quantities, which the detector often passes over."""

from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from tiltgrid.reading.ocr.ink import Ink
from tiltgrid.reading.ocr.strip import Strip

_MOST = 40


def find_strays(ink: Ink, read: Sequence[Strip], angle: float) -> list[Strip]:
    """A strip for each blot of a digit's size that stands alone in a row of text."""
    return list(islice(_strays(ink, read, angle), _MOST)) if read else []


def _strays(ink: Ink, read: Sequence[Strip], angle: float) -> Iterator[Strip]:
    left, top, width, height = ink.blots.T
    x, y = left + width / 2, top + height / 2
    free = np.ones(len(x), bool)
    in_row = np.zeros(len(x), bool)
    for strip in read:
        along, down = strip.offsets(x, y)
        free &= (np.abs(along) > (strip.length + width) / 2) | (np.abs(down) > strip.height / 2)
        fits = (height > 0.4 * strip.height) & (height < 0.9 * strip.height)
        in_row |= fits & (np.abs(down) < 0.3 * strip.height)
    # Letter-sized neighbours make it part of a logo or a barcode, or of text that was illegible.
    peers = np.flatnonzero(free & (height > 0.6 * ink.letter))
    for i in np.flatnonzero(free & in_row & (width < height)):
        distance = np.hypot(x[peers] - x[i], y[peers] - y[i])
        is_its_hole = (distance < height[i] / 2) & (height[peers] < height[i])
        if np.count_nonzero((distance < 1.1 * height[i]) & ~is_its_hole) == 1:
            size = 1.6 * float(height[i])
            yield Strip(x=float(x[i]), y=float(y[i]), length=0.8 * size, height=size, angle=angle)
