"""The names of parties. A bill often prints a trading name right beside the legal one."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np
from rapidfuzz import fuzz

from tiltgrid.extraction.decoding import prose
from tiltgrid.extraction.decoding.evidence import Candidate, Evidence
from tiltgrid.extraction.decoding.extents import certainty
from tiltgrid.extraction.matching import squeeze
from tiltgrid.extraction.values import locales
from tiltgrid.extraction.values.legal_forms import LAST_FORM

_MAY_START = -3.0  # the score of `value_start` from which a legal name stands by itself
_LEGAL = 3.0
_IN_WEB_ADDRESS = 1.5
_ANOTHER_LINE = 0.7
_OPEN_ENDED = 0.9
_ALIKE = 80
_HOST = re.compile(r"(?:www\.|@|://)((?!www\.)[\w-]{4,})\.")


def named(evidence: Evidence, name: str, peak: int) -> Iterator[Candidate]:
    block = _own_part(evidence, prose.block_around(evidence, name, peak), peak)
    value = prose.tidied(evidence.printed(block))
    if not any(map(str.isalpha, value)):
        return
    is_legal, tokens = has_legal_form(value), [evidence.tokens[index] for index in block]
    is_host = any(squeeze(h) in squeeze(value) for h in _HOST.findall(evidence.text.lower()))
    odds = prose.odds(evidence, name, block) + _LEGAL * is_legal + _IN_WEB_ADDRESS * is_host
    odds -= _ANOTHER_LINE * (len({token.line for token in tokens}) - 1)
    # A name is still known with a letter wrong, so one poor word does not decide.
    legibility = np.average([t.confidence for t in tokens], weights=[len(t.text) for t in tokens])
    clarity = float(legibility) * certainty(evidence, name, block)
    # Where a name ends is what the network most often gets wrong while sure of it.
    if not (is_legal or prose.is_plainly_bounded(evidence, block)):
        odds, clarity = odds - 1, clarity * _OPEN_ENDED
    yield Candidate(value, block, odds + float(np.log(max(clarity, 0.05))), clarity)


def are_rivals(one: str, other: str) -> bool:
    """Not if one is a part of the other, or if just one of them is a legal name."""
    is_part = fuzz.partial_ratio(one, other, processor=squeeze) >= _ALIKE
    return not is_part and has_legal_form(one) == has_legal_form(other)


def has_legal_form(name: str) -> bool:
    """After at least one other word."""
    words = re.findall(r"[^\W_]+", locales.fold(name).replace(".", ""))
    return LAST_FORM.search(" ".join(words)) is not None


def _own_part(evidence: Evidence, block: Sequence[int], peak: int) -> Sequence[int]:
    """The block's piece that holds the peak, once a legal name is parted from what adjoins it."""
    words = [list(own) for _, own in groupby(block, lambda index: evidence.tokens[index].word)]
    start = 0
    for cut in range(1, len(words)):
        before, after = (
            [i for word in part for i in word] for part in (words[start:cut], words[cut:])
        )
        if _parts(evidence, before, after):
            if peak in before:
                return before
            start = cut
    return [index for word in words[start:] for index in word]


def _parts(evidence: Evidence, before: Sequence[int], after: Sequence[int]) -> bool:
    if evidence.scores("value_start")[after[0]] < _MAY_START:
        return False
    first, second = evidence.printed(before), evidence.printed(after)
    if has_legal_form(first):
        return second[0].isalnum() and not has_legal_form(f"name {second.split()[0]}")
    is_new_line = evidence.lines[before[-1]] != evidence.lines[after[0]]
    return bool(
        is_new_line and has_legal_form(second) and second[0].isalnum() and first[-1].isalnum()
    )
