"""The pages of a picture file, as a viewer shows them."""

import io
import math
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count, islice
from typing import TypeVar

import cv2
import numpy as np
import pi_heif
from PIL import ExifTags, Image, ImageOps

from tiltgrid.reading.errors import DamagedFileError
from tiltgrid.reading.sighting import Grey

pi_heif.register_heif_opener(decode_threads=1)
# `Limits.page_megapixels` stands in for Pillow's own limit.
Image.MAX_IMAGE_PIXELS = None

T = TypeVar("T")

_FORMATS = ("PNG", "JPEG", "WEBP", "TIFF", "HEIF", "GIF", "BMP")
# Other formats' further frames are previews, gain maps or animation.
_PAGED = ("TIFF", "HEIF")
_MOST_PIXELS = 9e6
_SUBFILE_TYPE, _THUMBNAIL_OR_MASK = 254, 0b101


def page_sizes(data: bytes) -> Iterator[tuple[int, int]]:
    """Without decoding any page."""
    return _each_page(data, lambda picture: picture.size)


def shown_pages(data: bytes) -> Iterator[Grey]:
    return _each_page(data, _shown)


def shown_page(data: bytes, index: int) -> Grey | None:
    """Without decoding the pages before it."""
    indices = count()
    pages = _each_page(data, lambda picture: _shown(picture) if next(indices) == index else None)
    return next(islice(pages, index, None), None)


def _each_page(data: bytes, take: Callable[[Image.Image], T]) -> Iterator[T]:
    with _decoding():
        picture = Image.open(io.BytesIO(data), formats=_FORMATS)
    with picture:
        for frame in count() if picture.format in _PAGED else [0]:
            with _decoding():
                try:
                    picture.seek(frame)
                except EOFError:
                    return
                if frame and picture.getexif().get(_SUBFILE_TYPE, 0) & _THUMBNAIL_OR_MASK:
                    continue
                taken = take(picture)
            yield taken


def _shown(picture: Image.Image) -> Grey:
    shrink = math.sqrt(picture.width * picture.height / _MOST_PIXELS)
    if shrink > 1:
        picture.draft("L", (math.ceil(picture.width / shrink), math.ceil(picture.height / shrink)))
    grey = _grey(picture)
    # A fax has half as many rows to the inch as columns.
    across, down = map(float, picture.info.get("dpi", (1, 1)))
    taller = across / down if down > 0 and 0.25 < across / down < 4 else 1
    scale = min(math.sqrt(_MOST_PIXELS / grey.width / grey.height / taller), 1)
    scale = min(scale, 16_000 / max(grey.size))
    size = max(round(grey.width * scale), 1), max(round(grey.height * scale * taller), 1)
    grey = grey.resize(size, Image.Resampling.HAMMING)
    grey.getexif()[ExifTags.Base.Orientation] = picture.getexif().get(ExifTags.Base.Orientation, 1)
    return np.array(ImageOps.exif_transpose(grey))


def _grey(picture: Image.Image) -> Image.Image:
    if picture.mode.startswith(("I", "F")):  # Pillow would clip these, not scale them
        deep = np.asarray(picture)
        return Image.fromarray(cv2.convertScaleAbs(deep, alpha=255 / max(float(deep.max()), 1e-6)))
    if picture.mode == "LAB":
        return picture.getchannel("L")
    if not picture.has_transparency_data:
        return picture.convert("L")
    ink, alpha = picture.convert("RGBA").convert("LA").split()
    paper = Image.new("L", picture.size, 255)
    paper.paste(ink, mask=alpha)
    return paper


@contextmanager
def _decoding() -> Iterator[None]:
    """Pillow's decoders raise all kinds of errors for a damaged file, and warn of small flaws."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except Exception as error:
        raise DamagedFileError("The picture is damaged or incomplete.") from error
