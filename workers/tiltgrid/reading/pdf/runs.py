"""Glyphs to words."""

import math
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from statistics import median

from tiltgrid.reading.pdf.glyphs import Glyph
from tiltgrid.reading.sighting import Sighting

# In ems.
_ASCENT, _DESCENT = 0.76, 0.18
_SPACE, _TOUCHING, _WIDEST_TRACKING = 0.15, 0.06, 0.6
_ACCENTS = dict(zip("`´ˆ˜¨˚ˇ¸", "\u0300\u0301\u0302\u0303\u0308\u030a\u030c\u0327", strict=True))
_CLEANED = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)} | {
    0xAD: "-",
    **dict.fromkeys([0, 0x200B, 0x200C, 0x200D, 0x200E, 0x200F, 0x2060, 0xFEFF], ""),
}


@dataclass(frozen=True)
class Run:
    """Glyphs without a gap. `order` is the count of glyphs painted before the first."""

    glyphs: tuple[Glyph, ...]
    order: int

    @cached_property
    def sighting(self) -> Sighting:
        first = self.glyphs[0]
        end = max(glyph.along + glyph.advance for glyph in self.glyphs)
        size = max(glyph.size for glyph in self.glyphs)
        along, down = (first.along + end) / 2, first.baseline - size * (_ASCENT - _DESCENT) / 2
        cos, sin = math.cos(first.angle), math.sin(first.angle)
        return Sighting(
            text=unicodedata.normalize("NFC", "".join(glyph.text for glyph in self.glyphs)),
            x=along * cos - down * sin,
            y=along * sin + down * cos,
            width=max(end - first.along, 1),
            height=size * (_ASCENT + _DESCENT),
            angle=first.angle,
        )


def split_runs(glyphs: Sequence[Glyph]) -> Iterator[Run]:
    """Follows the order of painting, so that texts which lie over each other stay apart."""
    for phrase in _phrases(glyphs):
        gaps = [_gap(a, b) for (_, a), (_, b) in pairwise(phrase)]
        is_worded = len(gaps) > 2 and sum(g.text.isalpha() for _, g in phrase) > len(gaps) / 2
        tracking = max(median(gaps), 0) if is_worded else 0
        cuts = [i for i, gap in enumerate(gaps, 1) if gap > tracking + _SPACE]
        for start, end in pairwise([0, *cuts, len(phrase)]):
            yield Run(tuple(glyph for _, glyph in phrase[start:end]), phrase[start][0])


def join_touching(runs: Sequence[Run]) -> list[Run]:
    """Some programs paint a word in pieces, in any order."""
    joined: list[Run] = []
    for run in sorted(runs, key=lambda run: _place(run.glyphs[0])):
        if joined and _follows(joined[-1].glyphs[-1], run.glyphs[0], -_SPACE, _TOUCHING):
            joined[-1] = Run(joined[-1].glyphs + run.glyphs, joined[-1].order)
        else:
            joined.append(run)
    return joined


def _phrases(glyphs: Sequence[Glyph]) -> Iterator[list[tuple[int, Glyph]]]:
    phrase: list[tuple[int, Glyph]] = []
    for order, glyph in enumerate(glyphs):
        text = "".join(glyph.text.translate(_CLEANED).split())
        if glyph.text == "\0" and glyph.advance:
            text = glyph.text
        if not text and not glyph.text.isspace():
            continue
        if phrase and _is_echo(phrase[-1][1], glyph):
            continue
        if phrase and (accent := _accent_over(phrase[-1][1], glyph)):
            phrase.pop()
            text = text.replace("ı", "i") + accent
        if phrase and not (text and _follows(phrase[-1][1], glyph, -0.35, _WIDEST_TRACKING)):
            yield phrase
            phrase = []
        if text:
            phrase.append((order, glyph if text == glyph.text else glyph._replace(text=text)))
    if phrase:
        yield phrase


def _is_echo(a: Glyph, b: Glyph) -> bool:
    """Bold is faked by printing a glyph twice."""
    return a.text == b.text and math.dist(a[1:3], b[1:3]) < min(0.1 * a.size, a.advance / 2)


def _accent_over(a: Glyph, b: Glyph) -> str | None:
    """TeX paints an accent, steps back, and paints its letter."""
    return _ACCENTS.get(a.text) if b.text.isalpha() and -1 < _gap(a, b) < -0.2 else None


def _follows(a: Glyph, b: Glyph, least: float, most: float) -> bool:
    return (
        math.cos(a.angle - b.angle) > 0.9999
        and abs(a.baseline - b.baseline) < 0.2 * a.size
        and 0.6 < a.size / b.size < 1.6
        and least < _gap(a, b) < most
    )


def _gap(a: Glyph, b: Glyph) -> float:
    return (b.along - a.along - a.advance) / max(a.size, b.size)


def _place(glyph: Glyph) -> tuple[float, int, float]:
    return round(glyph.angle, 2), round(glyph.baseline), glyph.along
