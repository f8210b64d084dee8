"""Which words of a text layer a person sees."""

from collections.abc import Iterable, Sequence

import cv2
import numpy as np
from numpy.typing import NDArray
from pdfminer.utils import Rect

from tiltgrid.reading.pdf.runs import Run
from tiltgrid.reading.sighting import Grey, overlapping

Mask = NDArray[np.bool_]

_CONTRAST = 20
# In pixels, at 200 dpi or more: print of under 2 points.
_SMALLEST = 5


def text_ink(shown: Grey, bare: Grey) -> Mask:
    """The pixels that look different without the page's text."""
    return np.asarray(cv2.absdiff(shown, bare) > _CONTRAST)


def visible(
    runs: Iterable[Run], covers: Sequence[tuple[int, Rect]], inked: Mask, bare: Grey
) -> list[Run]:
    """A word is seen if there is ink in its place that is not just another word's."""
    seen = [
        run
        for run in runs
        if run.sighting.height >= _SMALLEST
        and inked[window := run.sighting.bounds()].any()
        and not (run.glyphs[0].white and np.median(bare[window]) > 255 - _CONTRAST)
    ]
    sightings = [run.sighting for run in seen]
    gone = {
        under
        for under, over in overlapping(sightings, sightings)
        if under < over and _is_replaced(seen[under], seen[over], covers)
    }
    return [run for i, run in enumerate(seen) if i not in gone]


def _is_replaced(under: Run, over: Run, covers: Sequence[tuple[int, Rect]]) -> bool:
    """Printed twice to look bold, or painted out and written anew."""
    old, new = under.sighting, over.sighting
    if old.text == new.text:
        return True
    return 0.5 < old.height / new.height < 2 and any(
        under.order < order <= over.order and x0 < old.x < x1 and y0 < old.y < y1
        for order, (x0, y0, x1, y1) in covers
    )
