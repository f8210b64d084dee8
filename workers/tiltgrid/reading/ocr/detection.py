"""The strips of text on a picture."""

import math
from collections.abc import Iterator

import cv2
import numpy as np
from numpy.typing import NDArray

from tiltgrid.reading.ocr.graphs import Floats
from tiltgrid.reading.ocr.ink import Ink
from tiltgrid.reading.ocr.networks import detector
from tiltgrid.reading.ocr.strip import Strip
from tiltgrid.reading.sighting import Grey

_LETTER_PIXELS = 9.0
_MOST_PIXELS = 1.5e6
_STRIDE = 32
_GROW = 0.7


def detect(image: Grey, ink: Ink) -> list[Strip]:
    """The detector sees the picture with letters of a set size, and without its blank bands."""
    x, y, width, height = ink.blots.T
    margin = ink.letter
    rows = _covered(y - margin, y + height + margin, image.shape[0])
    columns = _covered(x - 2 * margin, x + width + 2 * margin, image.shape[1])
    scale = min(_LETTER_PIXELS / ink.letter, math.sqrt(_MOST_PIXELS / rows.sum() / columns.sum()))
    size = [max(round(side * scale), 1) for side in image.shape[::-1]]
    small = cv2.resize(image, size, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC)
    kept = np.ix_(_resampled(rows, size[1]), _resampled(columns, size[0]))
    likelihood = np.zeros(small.shape, np.float32)
    likelihood[kept] = _likelihood(np.asarray(small[kept], np.uint8))
    return list(_strips(likelihood, image.shape[1] / size[0], image.shape[0] / size[1]))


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


def _strips(likelihood: Floats, across: float, down: float) -> Iterator[Strip]:
    """The network marks the core of each run of text, which is grown back to the whole."""
    cores = (likelihood > 0.3).astype(np.uint8)
    count, labels, boxes, _ = cv2.connectedComponentsWithStats(cores)
    for label in range(1, count):
        left, top, width, height, area = boxes[label]
        window = np.s_[top : top + height, left : left + width]
        ys, xs = np.nonzero(labels[window] == label)
        if area >= 6 and likelihood[window][ys, xs].mean() > 0.5:
            yield _fitted((xs + left + 0.5) * across, (ys + top + 0.5) * down, across)


def _fitted(xs: NDArray[np.float64], ys: NDArray[np.float64], pixel: float) -> Strip:
    x, y = xs.mean(), ys.mean()
    xs, ys = xs - x, ys - y
    angle = math.atan2(2 * (xs * ys).mean(), (xs * xs).mean() - (ys * ys).mean()) / 2
    along = xs * math.cos(angle) + ys * math.sin(angle)
    down = ys * math.cos(angle) - xs * math.sin(angle)
    middle = (along.max() + along.min()) / 2
    along -= middle
    length = np.ptp(along) + pixel
    bend = tilt = drop = 0.0
    if length * length > 20 * len(xs) * pixel * pixel:
        bend, tilt, drop = np.polyfit(along, down, 2)
        down -= (bend * along + tilt) * along + drop
    thickness = math.sqrt(12 * down.var() + pixel * pixel) + pixel
    border = _GROW * length * thickness / (length + thickness)
    return Strip(
        x=float(x + middle * math.cos(angle) - drop * math.sin(angle)),
        y=float(y + middle * math.sin(angle) + drop * math.cos(angle)),
        length=float(length + pixel + 2 * border),
        height=float(thickness + 2 * border),
        angle=angle + math.atan(tilt),
        bend=float(bend),
    )
