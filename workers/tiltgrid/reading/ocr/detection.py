"""The strips of text on a picture."""

import math

import cv2
import numpy as np
from numpy.typing import NDArray

from tiltgrid.reading.ocr.cores import strips_of
from tiltgrid.reading.ocr.graphs import Floats
from tiltgrid.reading.ocr.ink import Ink
from tiltgrid.reading.ocr.networks import detector
from tiltgrid.reading.ocr.strip import Strip
from tiltgrid.reading.sighting import Grey

_LETTER_PIXELS = (9, 16)
_CHEAP_PIXELS, _MOST_PIXELS, _MOST_WITH_BLANKS = 0.5e6, 1.5e6, 9e6
_STRIDE = 32


def detect(image: Grey, ink: Ink) -> list[Strip]:
    """The detector sees the picture with letters of a set size, and without its blank bands."""
    x, y, width, height = ink.blots.T
    margin = ink.letter
    rows = _covered(y - margin, y + height + margin, image.shape[0])
    columns = _covered(x - 2 * margin, x + width + 2 * margin, image.shape[1])
    area = rows.sum() * columns.sum()
    # Where it is cheap, letters are shown larger, for the sake of any small print among them.
    scale = float(np.clip(math.sqrt(_CHEAP_PIXELS / area), *np.divide(_LETTER_PIXELS, ink.letter)))
    scale = min(scale, math.sqrt(_MOST_PIXELS / area), math.sqrt(_MOST_WITH_BLANKS / image.size))
    size = [max(round(side * scale), 1) for side in image.shape[::-1]]
    small = cv2.resize(image, size, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC)
    ys, xs = _resampled(rows, size[1]), _resampled(columns, size[0])
    likelihood = _likelihood(np.asarray(small[ys].take(xs, axis=1), np.uint8))
    # A blank stands for each band that was left out, so that no strip reaches across it.
    (down, ys), (across, xs) = _with_gaps(ys), _with_gaps(xs)
    likelihood = np.insert(np.insert(likelihood, down, 0, axis=0), across, 0, axis=1)
    wide, high = np.divide(image.shape[::-1], size)
    return list(strips_of(likelihood, (xs + 0.5) * wide, (ys + 0.5) * high, wide))


def _with_gaps(kept: NDArray[np.int64]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Where the numbers jump, and the numbers with one more at each jump."""
    jumps = np.flatnonzero(np.diff(kept) > 1) + 1
    return jumps, np.insert(kept, jumps, kept[jumps] - 1)


def _covered(starts: NDArray[np.float64], ends: NDArray[np.float64], n: int) -> NDArray[np.bool_]:
    opened, closed = (
        np.bincount(e.clip(0, n).astype(int), minlength=n + 1) for e in (starts, ends)
    )
    covered: NDArray[np.bool_] = np.cumsum(opened - closed)[:n] > 0
    return covered


def _resampled(covered: NDArray[np.bool_], n: int) -> NDArray[np.int64]:
    return np.union1d(
        np.flatnonzero(covered) * n // len(covered),
        np.flatnonzero(covered[np.arange(n) * len(covered) // n]),
    )


def _likelihood(image: Grey) -> Floats:
    rows, columns = image.shape
    padding = ((0, -rows % _STRIDE), (0, -columns % _STRIDE))
    padded = np.pad(image, padding, constant_values=np.median(image[::4, ::4]))
    likelihood: Floats = detector()(padded)[0, :rows, :columns]
    return likelihood
