"""The characters on a strip."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tiltgrid.reading.ocr.graphs import Floats
from tiltgrid.reading.ocr.ink import ink_of
from tiltgrid.reading.ocr.networks import exact_recogniser, is_latin, quick_recogniser
from tiltgrid.reading.ocr.strip import Strip
from tiltgrid.reading.sighting import Grey

_ROWS, _STEP, _MOST_STEPS = 48, 8, 500
# The network was made for square Chinese characters; Latin ones read as well when narrowed.
_NARROWED, _WIDENED = 0.88, 1.1
_DOUBT = 0.8
_CROWDED = 1.6  # steps from digit to digit
_UNREAD = 1.6  # heights without a character
_TWO_DIGITS = re.compile(r"\d(?=\d)")
_LONE_DIGIT_ODDS = 4


@dataclass(frozen=True)
class Phrase:
    """For each character of `text`, its place as a fraction of the strip, and its probability."""

    strip: Strip
    text: str
    places: tuple[float, ...]
    probabilities: tuple[float, ...]

    @property
    def confidence(self) -> float:
        printed = [p for c, p in zip(self.text, self.probabilities, strict=True) if c != " "]
        return sum(printed) / max(len(printed), 1)


def glance(image: Grey, strip: Strip) -> Phrase:
    recogniser = quick_recogniser()
    scores = recogniser.network(_crop(image, strip, _NARROWED))
    return _decoded(strip, scores, recogniser.characters)


def confirm(image: Grey, first: Phrase) -> Phrase:
    """Read a doubtful phrase again: wider, at full precision and in any script."""
    if not _is_doubtful(first):
        return first
    strip = first.strip
    recogniser = exact_recogniser()
    scores = recogniser.network(_crop(image, strip, _WIDENED))
    # Stamps and logos pass for a Chinese character or two, but seldom surely.
    foreign = _decoded(strip, scores, recogniser.characters)
    if foreign.confidence > 0.9 and sum(c.isalpha() and not is_latin(c) for c in foreign.text) > 1:
        return foreign
    latin = scores[:, recogniser.latin]
    characters = [recogniser.characters[i] for i in recogniser.latin]
    second = _decoded(strip, latin / (latin.sum(axis=1, keepdims=True) + 1e-9), characters)
    return second if second.confidence > first.confidence - 0.02 else first


def _is_doubtful(phrase: Phrase) -> bool:
    text, strip = phrase.text, phrase.strip
    # The quick look passes over another script without a sign of doubt.
    places = [place for c, place in zip(text, phrase.places, strict=True) if c != " "]
    if np.diff([0, *places, 1]).max() * strip.length > _UNREAD * strip.height:
        return True
    if len(text) > 3 and not any(map(str.isalnum, text)):  # a rule of dashes or stars
        return False
    # Two like digits need a step between them, or they are read as one.
    figures = [pair.start() for pair in _TWO_DIGITS.finditer(text)]
    steps = np.diff(phrase.places)[figures] * _steps(strip, _NARROWED)
    if len(figures) > 2 and steps.mean() < _CROWDED:
        return True
    weak = [c for c, p in zip(text, phrase.probabilities, strict=True) if p < _DOUBT and c != " "]
    # A long line of prose costs much, and nearly always has one weak letter.
    return not text or any(map(str.isdigit, weak)) or len(weak) > len(text) // 40


def _steps(strip: Strip, stretch: float) -> int:
    return min(max(round(strip.length / strip.height * stretch * _ROWS / _STEP), 4), _MOST_STEPS)


def _crop(image: Grey, strip: Strip, stretch: float) -> Grey:
    crop = strip.crop(image, _ROWS, _steps(strip, stretch) * _STEP)
    # A table's rule runs through the whole height, and would be read as a 1.
    ink = ink_of(crop)
    rules = np.convolve(ink.mean(axis=0) > 0.95, np.ones(5), "same") > 0
    if 0 < rules.mean() < 0.3:
        crop[:, rules] = np.median(crop[~ink])
    return crop


def _decoded(strip: Strip, scores: Floats, characters: Sequence[str]) -> Phrase:
    """Greedy CTC: a character lasts as long as it stays the likeliest."""
    if strip.length < 1.2 * strip.height:
        # With no neighbours 9 looks like g and 1 like l, and on a bill the digit is likelier.
        scores = scores * np.where(np.char.isdigit(characters), _LONE_DIGIT_ODDS, 1)
        scores /= scores.sum(axis=1, keepdims=True) + 1e-9
    best = scores.argmax(axis=1)
    starts = np.flatnonzero(np.diff(best, prepend=-1))
    ends = np.append(starts[1:], len(best))
    printed = best[starts] > 0
    return Phrase(
        strip,
        "".join(characters[i] for i in best[starts]),
        tuple(((starts + ends) / 2 / len(best))[printed].tolist()),
        tuple(np.maximum.reduceat(scores.max(axis=1), starts)[printed].tolist()),
    )
