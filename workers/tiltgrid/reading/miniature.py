"""A page's small, upright picture, which TILT looks at. It is kept as a JPEG of some 30 kB."""

import cv2
import numpy as np

from tiltgrid.document.page import PICTURE_SHAPE, Affine
from tiltgrid.reading.sighting import Grey

_SIZE = PICTURE_SHAPE[::-1]


def made(shown: Grey, to_shown: Affine = (1, 0, 0, 0, 1, 0)) -> bytes:
    # By a whole factor first, which is many times quicker than by any other.
    factor = max(min(shown.shape[0] // _SIZE[1], shown.shape[1] // _SIZE[0]), 1)
    rows, columns = (size // factor for size in shown.shape)
    even = shown[: rows * factor, : columns * factor]
    small = cv2.resize(even, (columns, rows), interpolation=cv2.INTER_AREA)
    back = np.reshape(to_shown, (2, 3)) * [[columns], [rows]] / [*_SIZE, 1]
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    upright = cv2.warpAffine(small, back, _SIZE, flags=flags, borderValue=(255,))
    return cv2.imencode(".jpg", upright, [cv2.IMWRITE_JPEG_QUALITY, 60])[1].tobytes()


def opened(picture: bytes) -> Grey:
    """A page that has no picture is white."""
    if not picture:
        return np.full(PICTURE_SHAPE, 255, np.uint8)
    return np.asarray(
        cv2.imdecode(np.frombuffer(picture, np.uint8), cv2.IMREAD_GRAYSCALE), np.uint8
    )
