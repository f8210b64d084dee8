"""Names and addresses, which may run over several lines and be printed more than once."""

from collections.abc import Sequence

import numpy as np

from tiltgrid.document.page import Box
from tiltgrid.extraction.decoding.evidence import Evidence
from tiltgrid.extraction.decoding.extents import floor_below, grown

_MOST_LINES = 8
_ANOTHER_LINE = 1.0  # how far above the floor its scores must lie
_REACH = 3  # lines; text beside a block puts its own lines between the block's
_SEPARATORS = " ,;:|·•*-–—/=~_"


def tidied(text: str) -> str:
    return text.strip(_SEPARATORS)


def odds(evidence: Evidence, name: str, block: Sequence[int]) -> float:
    """A whole printing beats a fragment that is as sure."""
    return float(evidence.scores(name)[list(block)].mean() + 0.5 * np.log(len(block)))


def is_plainly_bounded(evidence: Evidence, block: Sequence[int]) -> bool:
    """Whether it lies in one phrase, and no word of that phrase runs on into it or out of it."""
    tokens, first, last = evidence.tokens, block[0], block[-1]
    phrase = tokens[first].phrase
    beside = (tokens[i] for i in (first - 1, last + 1) if 0 <= i < len(tokens))
    return tokens[last].phrase == phrase and not any(
        token.phrase == phrase and token.text[-1].isalnum() for token in beside
    )


def block_around(evidence: Evidence, name: str, peak: int) -> list[int]:
    floor = floor_below(evidence.scores(name)[peak])
    runs = [grown(evidence, name, peak)]
    while len(runs) < _MOST_LINES and not _starts(evidence, runs[0]):
        if not (above := _next_run(evidence, name, runs[0], -1, floor)):
            break
        runs.insert(0, above)
    while len(runs) < _MOST_LINES:
        below = _next_run(evidence, name, runs[-1], 1, floor)
        if not below or _starts(evidence, below):
            break
        runs.append(below)
    return [index for run in runs for index in run]


def _starts(evidence: Evidence, run: range) -> bool:
    return bool(evidence.scores("value_start")[run.start] > 0)


def _next_run(evidence: Evidence, name: str, run: range, step: int, floor: float) -> range | None:
    tokens, scores = evidence.tokens, evidence.scores(name)
    own = Box.around(tokens[index].box for index in run)
    height = own.y1 - own.y0
    for distance in range(1, _REACH + 1):
        line = evidence.lines[run.start] + step * distance
        facing = [
            index
            for index in evidence.between(line, line)
            if scores[index] > floor
            and tokens[index].page == tokens[run.start].page
            and tokens[index].box.x0 < own.x1 + 0.05
            and tokens[index].box.x1 > own.x0 - 0.05
            and abs(tokens[index].box.y0 - own.y0) < 4 * height
        ]
        if facing:
            found = grown(evidence, name, max(facing, key=lambda index: scores[index]), floor)
            if scores[found.start : found.stop].mean() > floor + _ANOTHER_LINE:
                return found
    return None
