"""The detector marks the core of each run of text. Here the cores are grown back into strips."""

import math
from collections.abc import Iterator
from itertools import pairwise

import cv2
import numpy as np
from numpy.typing import NDArray

from tiltgrid.reading.ocr.graphs import Floats
from tiltgrid.reading.ocr.strip import Strip

_GROW = 0.7
_WAIST = 0.75


def strips_of(
    likelihood: Floats, across: NDArray[np.float64], down: NDArray[np.float64], pixel: float
) -> Iterator[Strip]:
    """Its columns and rows lie at `across` and `down` on the picture, and are `pixel` wide."""
    count, labels, boxes, _ = cv2.connectedComponentsWithStats((likelihood > 0.3).astype(np.uint8))
    for label in range(1, count):
        left, top, width, height, _ = boxes[label]
        window = np.s_[top : top + height, left : left + width]
        core = likelihood[window] * (labels[window] == label)
        for first, last in _rows(core):
            ys, xs = np.nonzero(core[first:last])
            if len(xs) >= 6 and core[first:last][ys, xs].mean() > 0.5:
                yield _fitted(across[xs + left], down[ys + top + first], pixel)


def _rows(core: Floats) -> list[tuple[int, int]]:
    """The cores of a tight column of amounts run together, with a waist between each two."""
    height, width = core.shape
    profile = core.sum(axis=1)
    waists, peak, waist = [], 0, 0
    for row, weight in enumerate(profile):
        if profile[waist] < _WAIST * min(profile[peak], weight):
            waists.append(waist)
            peak = waist = row
        elif weight > profile[peak]:
            peak = waist = row
        elif weight < profile[waist]:
            waist = row
    if not waists:
        return [(0, height)]
    bands = list(pairwise([0, *waists, height]))
    peaks = [first + int(profile[first:last].argmax()) for first, last in bands]
    # Neither the words of a line that stands on end, nor the crests of a wavy one.
    if any(last - first > 1.5 * width for first, last in bands) or not all(
        np.minimum(core[a], core[b]).sum() > 0.5 * min(profile[a], profile[b])
        for a, b in pairwise(peaks)
    ):
        return [(0, height)]
    solid = [
        first + np.flatnonzero(profile[first:last] >= 0.6 * profile[peak])
        for (first, last), peak in zip(bands, peaks, strict=True)
    ]
    return [(int(rows[0]), int(rows[-1]) + 1) for rows in solid]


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
