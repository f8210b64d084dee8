"""A phrase cut into words, each boxed by its own ink."""

import math
import re
from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from tiltgrid.reading.ocr.ink import ink_of
from tiltgrid.reading.ocr.recognition import Phrase
from tiltgrid.reading.sighting import Grey, Sighting

_ROWS = 32
_BEFORE_CENTS = re.compile(r"(?<=\d[.,] )\d\d(?![\d.,:])")


def split_words(image: Grey, phrase: Phrase) -> Iterator[Sighting]:
    strip = phrase.strip
    columns = min(max(round(strip.length / strip.height * _ROWS), 1), 4000)
    ink = _ink(strip.crop(image, _ROWS, columns))
    top, bottom = _band(ink)
    inked = np.asarray(ink[top:bottom].any(axis=0))

    letters = [i for i, character in enumerate(phrase.text) if not character.isspace()]
    places = [int(phrase.places[i] * columns) for i in letters]
    steps = np.diff(places or [0])
    usual = steps[steps <= 1.6 * np.median(steps)] if len(steps) > 2 else [bottom - top]
    pitch = float(np.mean(usual))
    # Each word starts at a letter and a column. The network drops some wide spaces, and
    # takes the room after a typewriter's decimal mark for one.
    starts = [(0, 0)]
    for n, (before, after) in enumerate(pairwise(places), 1):
        spaced = letters[n] > letters[n - 1] + 1
        if not spaced and after - before < 1.5 * pitch:
            continue
        middle, gap = _widest_gap(inked[before:after])
        if _BEFORE_CENTS.match(phrase.text, letters[n]):
            spaced = gap > pitch
        if spaced or gap > min(0.8 * (bottom - top), 1.15 * pitch):
            starts.append((n, before + middle))

    for (first, left), (last, right) in pairwise([*starts, (len(letters), columns)]):
        left = max(left, places[first] - (bottom - top))
        right = min(right, places[last - 1] + (bottom - top))
        if (used := np.flatnonzero(inked[left:right])).size:
            left, right = left + int(used[0]), left + int(used[-1]) + 1
        along = ((left + right) / 2 / columns - 0.5) * strip.length
        x, y = strip.point(along, ((top + bottom) / 2 / _ROWS - 0.5) * strip.height)
        yield Sighting(
            text="".join(phrase.text[i] for i in letters[first:last]),
            x=x,
            y=y,
            width=max(right - left, 1) / columns * strip.length,
            height=(bottom - top) / _ROWS * strip.height,
            angle=strip.direction(along) % math.tau,
            confidence=round(min(phrase.probabilities[i] for i in letters[first:last]), 3),
        )


def _ink(crop: Grey) -> NDArray[np.bool_]:
    """Without the rules that run through the crop."""
    ink = ink_of(crop)
    ink[ink.mean(axis=1) > 0.9] = False
    ink[:, ink.mean(axis=0) > 0.9] = False
    return ink


def _band(ink: NDArray[np.bool_]) -> tuple[int, int]:
    """The rows of this line, without what reaches in from those above and below."""
    profile = ink.sum(axis=1)
    low, high = 3 * _ROWS // 8, 5 * _ROWS // 8
    clear = np.flatnonzero(profile <= 0.06 * profile[low:high].max())
    top = max((row + 1 for row in clear if row < low), default=_ROWS // 8)
    bottom = min((row for row in clear if row >= high), default=_ROWS - _ROWS // 8)
    return int(top), int(bottom)


def _widest_gap(inked: NDArray[np.bool_]) -> tuple[int, int]:
    """The middle and the width of the longest run of blank columns."""
    edges = np.flatnonzero(np.concatenate([[True], inked, [True]]))
    widths = np.diff(edges) - 1
    widest = int(widths.argmax())
    if not widths[widest]:
        return len(inked) // 2, 0
    return int(edges[widest] + widths[widest] // 2), int(widths[widest])
