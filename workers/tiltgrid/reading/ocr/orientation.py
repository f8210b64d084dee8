"""Which way the strips of a page read. The page decides, as a lone 6 cannot be told from a 9."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from tiltgrid.reading.ocr.recognition import Phrase
from tiltgrid.reading.ocr.strip import Strip

# Only a strip this many times longer than high shows its own direction.
_LONG = 2.5
_SAMPLE = 6


def orient(strips: Sequence[Strip], glance: Callable[[Strip], Phrase]) -> tuple[float, list[Strip]]:
    """The direction of the page's text, and the strips pointing that way."""
    long = _long(strips)
    axis = _axis(long)
    strips = [_aligned(strip, axis, long) for strip in strips]
    level = [strip for strip in strips if not is_sideways(strip, axis)]
    # Strips of a few words say enough and cost little.
    sample = sorted(level, key=lambda s: abs(math.log(s.length / s.height / 7)))[:_SAMPLE]
    forwards = [glance(strip) for strip in sample]
    if all(phrase.confidence > 0.97 for phrase in forwards):
        return axis, strips
    backwards = [glance(strip.reversed()) for strip in sample]
    if sum(map(legibility, backwards)) > sum(map(legibility, forwards)) + 1:
        return axis + math.pi, [strip.reversed() for strip in strips]
    return axis, strips


def lies_on_its_side(strips: Sequence[Strip]) -> bool:
    return abs(_axis(_long(strips))) > math.pi / 4


def is_sideways(strip: Strip, angle: float) -> bool:
    return math.cos(strip.angle - angle) < 0.7


def legibility(phrase: Phrase) -> float:
    """About the number of letters and digits that were read surely."""
    return sum(p**8 for c, p in zip(phrase.text, phrase.probabilities, strict=True) if c.isalnum())


def _long(strips: Sequence[Strip]) -> list[Strip]:
    return [strip for strip in strips if strip.length > _LONG * strip.height]


def _axis(long: Sequence[Strip]) -> float:
    """The direction of most of the text, up to half a turn."""
    if not long:
        return 0.0
    angles = np.array([strip.angle for strip in long])
    agreeing = np.cos(angles[:, None] - angles) ** 64 * [strip.length for strip in long]
    return float(angles[agreeing.sum(axis=1).argmax()])


def _aligned(strip: Strip, axis: float, long: Sequence[Strip]) -> Strip:
    """Point a strip along `axis`. A short one takes the direction of its neighbours."""
    if strip.length > _LONG * strip.height:
        return strip if math.cos(strip.angle - axis) >= 0 else strip.reversed()
    total, weights = 0.0, 1e-12
    for other in long:
        turn = (other.angle - axis + math.pi / 2) % math.pi - math.pi / 2
        if abs(turn) < 0.3:
            weight = other.length / (math.hypot(other.x - strip.x, other.y - strip.y) + 1) ** 2
            total, weights = total + weight * turn, weights + weight
    angle = axis + total / weights
    same = math.cos(strip.angle - angle) ** 2
    return replace(
        strip,
        angle=angle,
        bend=0.0,
        length=strip.length * same + strip.height * (1 - same),
        height=strip.height * same + strip.length * (1 - same),
    )
