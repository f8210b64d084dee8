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
_CHEAP_PIXELS, _MOST_PIXELS = 0.5e6, 1.5e6
_STRIDE = 32


def detect(image: Grey, ink: Ink) -> list[Strip]:
    """The detector sees the picture with letters of a set size, and without its blank bands."""
    x, y, width, height = ink.blots[~ink.is_bar].T
    margin = ink.letter
    rows = _covered(y - margin, y + height + margin, image.shape[0])
    columns = _covered(x - 2 * margin, x + width + 2 * margin, image.shape[1])
    packed = image[rows].take(columns, axis=1)
    # Where it is cheap, letters are shown larger, for the sake of any small print among them.
    cheap, most = (math.sqrt(pixels / packed.size) for pixels in (_CHEAP_PIXELS, _MOST_PIXELS))
    scale = min(float(np.clip(cheap, *np.divide(_LETTER_PIXELS, ink.letter))), most)
    size = [max(round(side * scale), 1) for side in packed.shape[::-1]]
    small = cv2.resize(packed, size, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC)
    likelihood = _likelihood(np.asarray(small, np.uint8))
    xs, ys = _centres(columns, size[0]), _centres(rows, size[1])
    # No strip reaches across a band that was left out.
    likelihood[np.diff(ys, prepend=ys[0]) > 2 / scale] = 0
    likelihood[:, np.diff(xs, prepend=xs[0]) > 2 / scale] = 0
    return list(strips_of(likelihood, xs, ys, 1 / scale))


def _covered(starts: NDArray[np.float64], ends: NDArray[np.float64], n: int) -> NDArray[np.int64]:
    opened, closed = (
        np.bincount(e.clip(0, n).astype(int), minlength=n + 1) for e in (starts, ends)
    )
    return np.flatnonzero(np.cumsum(opened - closed)[:n] > 0)


def _centres(kept: NDArray[np.int64], count: int) -> NDArray[np.float64]:
    """Where on the picture the `count` rows lie that the `kept` ones were scaled to."""
    whole, part = np.divmod((np.arange(count) + 0.5) * len(kept) / count, 1)
    centres: NDArray[np.float64] = kept[whole.astype(int)] + part
    return centres


def _likelihood(image: Grey) -> Floats:
    rows, columns = image.shape
    padding = ((0, -rows % _STRIDE), (0, -columns % _STRIDE))
    padded = np.pad(image, padding, constant_values=np.median(image[::4, ::4]))
    likelihood: Floats = detector()(padded)[0, :rows, :columns]
    return likelihood
