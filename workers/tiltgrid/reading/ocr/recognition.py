"""The characters on a strip."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tiltgrid.reading.ocr.graphs import Floats
from tiltgrid.reading.ocr.ink import ink_of
from tiltgrid.reading.ocr.networks import exact_recogniser, is_latin, quick_recogniser
from tiltgrid.reading.ocr.strip import Strip
from tiltgrid.reading.sighting import Grey

_ROWS, _STEP, _MOST_COLUMNS = 48, 8, 4000
# The network was made for square Chinese characters; Latin ones read as well when narrowed.
_NARROWED, _WIDENED = 0.88, 1.1
_DOUBT = 0.8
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
        return float(np.mean(self._printed() or 0))

    @property
    def weakest(self) -> float:
        return min(self._printed(), default=0)

    def _printed(self) -> list[float]:
        return [p for c, p in zip(self.text, self.probabilities, strict=True) if c != " "]


def glance(image: Grey, strip: Strip) -> Phrase:
    recogniser = quick_recogniser()
    scores = recogniser.network(_crop(image, strip, _NARROWED))
    return _decoded(strip, scores, recogniser.characters)


def confirm(image: Grey, first: Phrase) -> Phrase:
    """Read a doubtful phrase again: wider, at full precision and in any script."""
    strip = first.strip
    is_sparse = len(first.text) < strip.length / strip.height - 1
    is_rule = len(first.text) > 3 and not is_sparse and not any(map(str.isalnum, first.text))
    if is_rule or (first.weakest >= _DOUBT and not is_sparse):
        return first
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


def _crop(image: Grey, strip: Strip, stretch: float) -> Grey:
    steps = round(strip.length / strip.height * stretch * _ROWS / _STEP)
    crop = strip.crop(image, _ROWS, min(max(steps, 4) * _STEP, _MOST_COLUMNS))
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
