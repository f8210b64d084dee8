"""The words of one PDF page."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import zip_longest

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.fuzz import ratio

from tiltgrid.reading.budget import Budget
from tiltgrid.reading.ocr.reader import read_words
from tiltgrid.reading.pdf.fonts import garbled_fonts, is_unmapped
from tiltgrid.reading.pdf.glyphs import Painting
from tiltgrid.reading.pdf.runs import join_touching, split_runs
from tiltgrid.reading.pdf.visibility import text_ink, visible
from tiltgrid.reading.sighting import Grey, Sighting, overlapping


def read_mixed(painting: Painting, shown: Grey, bare: Grey, budget: Budget) -> list[Sighting]:
    """Take the sound, visible words of the text layer, rub them out, and OCR what is left.

    What is left may be a scan, a logo, outlined text or text in a font with no mapping.
    """
    inked = text_ink(shown, bare)
    runs = join_touching(visible(split_runs(painting.glyphs), painting.covers, inked, bare))
    garbled = garbled_fonts((glyph for run in runs for glyph in run.glyphs), inked)
    sound, holed, lost = [], [], []
    for run in runs:
        if any(glyph.font in garbled for glyph in run.glyphs):
            lost.append(run.sighting)
        elif is_unmapped(run.sighting.text):
            holed.append(run.sighting)
        else:
            sound.append(run.sighting)
    unsound = holed + lost
    rest = _rubbed_out(sound, unsound, shown, bare)
    pictured = read_words(rest, budget, fewest_letters=1 if unsound else 3)
    # Text that repeats the picture under it is a scanner's own guess.
    guessed = {
        i for i, j in overlapping(sound, pictured) if ratio(sound[i].text, pictured[j].text) >= 50
    }
    return [word for i, word in enumerate(sound) if i not in guessed] + _mended(holed, pictured)


def _mended(holed: Sequence[Sighting], pictured: Sequence[Sighting]) -> list[Sighting]:
    """Where a word lacks only some characters, OCR fills those in and changes no other."""
    readings = defaultdict(list)
    for i, j in overlapping(holed, pictured):
        readings[i].append(j)
    words = []
    used: set[int] = set()
    for i, word in enumerate(holed):
        if len(readings[i]) > 1 or used.intersection(readings[i]):
            continue
        used.update(readings[i])
        reading = "".join(pictured[j].text for j in readings[i])
        if text := _filled(word.text, reading):
            doubt = min((pictured[j].confidence for j in readings[i]), default=0.5)
            words.append(replace(word, text=text, confidence=doubt))
    return words + [word for j, word in enumerate(pictured) if j not in used]


def _filled(text: str, reading: str) -> str:
    pieces = []
    for edit, a, b, c, d in Levenshtein.opcodes(text, reading).as_list():
        if edit != "insert":
            pairs = zip_longest(text[a:b], reading[c:d], fillvalue="")
            pieces += [read if is_unmapped(given) else given for given, read in pairs]
        elif is_unmapped(text[max(a - 1, 0) : a + 1]):  # the rest of a ligature
            pieces.append(reading[c:d])
    return "".join(pieces)


def _rubbed_out(
    words: Sequence[Sighting], spared: Sequence[Sighting], shown: Grey, bare: Grey
) -> Grey:
    rest = np.array(shown)
    for word in words:
        window = word.bounds(margin=0.3 * word.height)
        rest[window] = bare[window]
    for word in spared:
        rest[word.bounds()] = shown[word.bounds()]
    return rest
