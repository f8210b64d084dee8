"""Fonts whose glyphs are mapped to the wrong characters, so that their text is gibberish."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from statistics import correlation, pstdev

from pdfminer.fontmetrics import FONT_METRICS
from pdfminer.pdffont import PDFFont

from tiltgrid.reading.pdf.glyphs import UNMAPPED, Glyph

_USUAL_WIDTHS = FONT_METRICS["Helvetica"][1]


def garbled_fonts(glyphs: Iterable[Glyph]) -> set[PDFFont]:
    by_font = defaultdict(list)
    for glyph in glyphs:
        by_font[glyph.font].append(glyph)
    return {font for font, used in by_font.items() if _is_garbled(used)}


def is_unmapped(text: str) -> bool:
    return any(c == UNMAPPED or unicodedata.category(c) in ("Cc", "Co", "Cs", "Cn") for c in text)


def _is_garbled(glyphs: Sequence[Glyph]) -> bool:
    printed = [glyph for glyph in glyphs if glyph.advance and not glyph.text.isspace()]
    widths = {glyph.text: glyph.advance / glyph.size for glyph in printed}
    if sum(map(is_unmapped, widths)) > len(widths) / 4:
        return True
    # In any typeface with widths of its own, i is narrow and m is wide.
    known = [text for text in widths if text in _USUAL_WIDTHS and text.isascii()]
    own, usual = [widths[text] for text in known], [_USUAL_WIDTHS[text] for text in known]
    if len(known) >= 8 and pstdev(own) > 0.04 and pstdev(usual) > 80:
        return correlation(own, usual) < 0.45
    return _reads_as_noise("".join(glyph.text for glyph in printed))


def _reads_as_noise(text: str) -> bool:
    """For a typewriter face: few vowels among many letters, or many kinds of rare signs."""
    letters = [c for c in unicodedata.normalize("NFD", text) if c.isascii() and c.islower()]
    if len(letters) >= 40 and sum(c in "aeiouy" for c in letters) < 0.2 * len(letters):
        return True
    kinds = set(text)
    signs = [c for c in kinds if not c.isalnum() and c not in ".,:-/()%€$£*#'+@&=_|"]
    return len(kinds) >= 10 and len(signs) > max(len(kinds) / 7, 3)
