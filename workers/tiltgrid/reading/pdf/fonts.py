"""Fonts whose glyphs are mapped to the wrong characters, so that their text is gibberish."""

import math
import string
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import product
from statistics import correlation, pstdev

import numpy as np
from pdfminer.fontmetrics import FONT_METRICS
from pdfminer.pdffont import PDFFont

from tiltgrid.reading.pdf.glyphs import UNMAPPED, Glyph
from tiltgrid.reading.pdf.runs import Run
from tiltgrid.reading.pdf.visibility import Mask

_USUAL_WIDTHS = FONT_METRICS["Helvetica"][1]
_USUAL_SIGNS = ".,:-/()%€$£*#'+@&=_|"
_SHORT, _TALL = "acegmnopqrsuvwxyz.,", "bdfhkl" + string.ascii_uppercase + string.digits


def garbled_fonts(glyphs: Iterable[Glyph], inked: Mask) -> set[PDFFont]:
    by_font = defaultdict(list)
    for glyph in glyphs:
        by_font[glyph.font].append(glyph)
    return {font for font, used in by_font.items() if _is_garbled(used, inked)}


def is_unmapped(text: str) -> bool:
    return any(c == UNMAPPED or unicodedata.category(c) in ("Cc", "Co", "Cs", "Cn") for c in text)


def _is_garbled(glyphs: Sequence[Glyph], inked: Mask) -> bool:
    printed = [glyph for glyph in glyphs if glyph.advance and not glyph.text.isspace()]
    widths = {glyph.text: glyph.advance / glyph.size for glyph in printed}
    if sum(map(is_unmapped, widths)) > len(widths) / 4:
        return True
    # In any typeface with widths of its own, i is narrow and m is wide.
    known = [text for text in widths if text in _USUAL_WIDTHS and text.isascii()]
    own, usual = [widths[text] for text in known], [_USUAL_WIDTHS[text] for text in known]
    if len(known) >= 8 and pstdev(own) > 0.04 and pstdev(usual) > 80:
        return correlation(own, usual) < 0.45
    # A typewriter face, or too few letters: judge by their kinds and heights.
    samples = {glyph.text: glyph for glyph in printed}
    signs = [text for text in samples if not text.isalnum() and text not in _USUAL_SIGNS]
    if len(samples) >= 10 and len(signs) > max(len(samples) / 7, 3):
        return True
    short, tall = (
        [_height(samples[c], inked) for c in kind if c in samples] for kind in (_SHORT, _TALL)
    )
    pairs = list(product(short, tall))
    return min(len(short), len(tall)) >= 4 and sum(a < b for a, b in pairs) < 0.7 * len(pairs)


def _height(glyph: Glyph, inked: Mask) -> float:
    """How far its ink rises over the baseline, in ems."""
    rows, columns = Run((glyph,), 0).sighting.bounds(margin=-1)
    ys, xs = np.nonzero(inked[rows, columns])
    down = (ys + rows.start) * math.cos(glyph.angle) - (xs + columns.start) * math.sin(glyph.angle)
    return float(glyph.baseline - down.min(initial=glyph.baseline)) / glyph.size
