"""The words on a picture, whichever way up it is."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial

import numpy as np

from tiltgrid.reading.budget import Budget
from tiltgrid.reading.ocr.detection import detect
from tiltgrid.reading.ocr.ink import Ink, find_ink
from tiltgrid.reading.ocr.orientation import is_sideways, legibility, lies_on_its_side, orient
from tiltgrid.reading.ocr.recognition import Phrase, confirm, glance
from tiltgrid.reading.ocr.strays import find_strays
from tiltgrid.reading.ocr.strip import Strip
from tiltgrid.reading.ocr.words import split_words
from tiltgrid.reading.sighting import Grey, Sighting

_LEGIBLE, _CLEAR, _SURE = 0.5, 0.7, 0.9
# In pixels. Lower "letters" are a dotted line.
_SMALLEST = 5


def read_words(image: Grey, budget: Budget, *, fewest_letters: int = 3) -> list[Sighting]:
    """A picture with under `fewest_letters` letter-like blots is blank, and costs no network."""
    ink = find_ink(image, fewest_letters)
    if ink is None:
        return []
    strips = detect(image, ink)
    if not lies_on_its_side(strips):
        return _words(image, ink, strips, budget)
    # The detector runs lines together more often when they stand on end.
    turned, ink = np.ascontiguousarray(np.rot90(image)), ink.turned(image.shape[1])
    return [
        replace(word, x=image.shape[1] - word.y, y=word.x, angle=word.angle + math.pi / 2)
        for word in _words(turned, ink, detect(turned, ink), budget)
    ]


def _words(image: Grey, ink: Ink, strips: Sequence[Strip], budget: Budget) -> list[Sighting]:
    look = cache(partial(glance, image))
    angle, strips = orient(strips, look)
    phrases = []
    for first in _glances(strips, angle, look):
        budget.check_time()
        phrase = confirm(image, first)
        # Logos and barcodes pass for a letter or two more easily than for a word.
        if phrase.confidence >= (_LEGIBLE if len(phrase.text) > 2 else _CLEAR):
            phrases.append(phrase)
    strays = map(look, find_strays(ink, [phrase.strip for phrase in phrases], angle))
    phrases += [stray for stray in strays if stray.text.isdigit() and stray.confidence >= _SURE]
    words = (word for phrase in phrases for word in split_words(image, phrase))
    return [word for word in words if word.height >= _SMALLEST or not word.text.isalpha()]


def _glances(
    strips: Sequence[Strip], angle: float, look: Callable[[Strip], Phrase]
) -> Iterator[Phrase]:
    for strip in strips:
        if not is_sideways(strip, angle):
            yield look(strip)
        # A note in the margin reads up or down. If neither, this is a column of lone digits.
        elif legibility(best := max(look(strip), look(strip.reversed()), key=legibility)) > 3:
            yield best
