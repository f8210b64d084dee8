"""The typed values that the network's scores point to, likeliest first."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from tiltgrid.document.amounts import written
from tiltgrid.document.fields import HEADER_FIELDS, Kind
from tiltgrid.extraction import spans
from tiltgrid.extraction.decoding import names, prose
from tiltgrid.extraction.decoding.evidence import Candidate, Evidence
from tiltgrid.extraction.decoding.extents import certainty, floor_below, grown
from tiltgrid.extraction.values import dates, identifiers, numbers

_HOPELESS = -7.0
_MOST_PEAKS = 24
_REPEAT = 0.5  # the part of its odds that a second printing of a value adds
_SECOND_READING = 0.7  # what the less usual reading of `1.234` or `03/04/2026` loses
_CHECKSUM = 2.0
_MOST_GAIN = 3.5  # so that the sums can still overrule how a split number is put together
# Tills print a digit for the tax class after an amount, and OCR may lose the space.
_TAX_CLASS = re.compile(r"(\d+[.,]\d\d)[1-4]")
_GLUED = 0.5
_ACCOUNT = re.compile(r"[A-Z]{2}\d\d[A-Z\d]{6,}")
# Beside a digit, OCR takes 0 and 1 for letters while sure of them.
_DIGIT_OR_LETTER = re.compile(r"\d[OoIl]|[Ool]0")
_MAY_BE_MISREAD = 0.7
_CAPTION_DEBRIS = re.compile(r"^[\W_]+|[^\w)]+$")


def candidates(
    evidence: Evidence, name: str, kind: Kind, among: Iterable[int] | None = None
) -> list[Candidate]:
    """One for each distinct value, from the tokens `among` or else from all."""
    indices = np.arange(len(evidence.tokens)) if among is None else np.fromiter(among, int)
    scores = evidence.scores(name)[indices]
    order = np.argsort(-scores, kind="stable")[:_MOST_PEAKS]
    found: list[Candidate] = []
    explained: set[int] = set()
    for peak in indices[order[scores[order] > _HOPELESS]].tolist():
        if peak not in explained:
            read = list(_READERS[kind](evidence, name, kind, peak))
            explained.update(max(read, key=lambda one: one.odds).tokens if read else ())
            found += read
    return _merged(found)


def _merged(found: list[Candidate]) -> list[Candidate]:
    by_value: dict[str, Candidate] = {}
    for candidate in sorted(found, key=lambda candidate: -candidate.odds):
        first = by_value.setdefault(candidate.value.casefold(), candidate)
        if set(first.tokens).isdisjoint(candidate.tokens):
            odds = float(np.logaddexp(first.odds, candidate.odds + np.log(_REPEAT)))
            # Two printings are seldom misread alike.
            clarity = 1 - (1 - first.clarity) * (1 - candidate.clarity * (candidate.odds > -2))
            by_value[candidate.value.casefold()] = replace(first, odds=odds, clarity=clarity)
    return sorted(by_value.values(), key=lambda candidate: -candidate.odds)


def _legibility(evidence: Evidence, span: Sequence[int]) -> float:
    return min(evidence.tokens[index].confidence for index in span)


def _readings(
    evidence: Evidence, span: range, odds: float, values: Iterable[str]
) -> Iterator[Candidate]:
    for rank, value in enumerate(values):
        yield Candidate(value, span, odds - rank * _SECOND_READING, _legibility(evidence, span))


def _number(evidence: Evidence, name: str, kind: Kind, peak: int) -> Iterator[Candidate]:
    scores = evidence.scores(name)
    floor = floor_below(scores[peak])
    options = {
        span: sum(min(max(float(scores[i]) - floor, -_MOST_GAIN), _MOST_GAIN) for i in span)
        for span in spans.number_spans(evidence.tokens, peak)
    }
    for bare, gain in options.items():
        span = spans.with_sign(evidence.tokens, bare)
        found = numbers.readings(evidence.printed(span), evidence.conventions)
        odds = float(scores[peak]) + gain - max(options.values())
        yield from _readings(evidence, span, odds, (written(value, kind) for value in found))
        if name == "line_items.amount" and (glued := _TAX_CLASS.fullmatch(evidence.printed(span))):
            cut = numbers.readings(glued[1], evidence.conventions)
            yield from _readings(evidence, span, odds - _GLUED, map(written, cut))


def _date(evidence: Evidence, name: str, kind: Kind, peak: int) -> Iterator[Candidate]:
    line = evidence.between(evidence.lines[peak], evidence.lines[peak])
    span = next((s for s in spans.date_spans(evidence.tokens, line) if peak in s), None)
    span = span or grown(evidence, name, peak)
    found = dates.readings(evidence.printed(span), evidence.conventions)
    odds = float(evidence.scores(name)[peak])
    yield from _readings(evidence, span, odds, (day.isoformat() for day in found))


def _identifier(evidence: Evidence, name: str, kind: Kind, peak: int) -> Iterator[Candidate]:
    span = grown(evidence, name, peak)
    value = _CAPTION_DEBRIS.sub("", evidence.printed(span))
    odds = float(evidence.scores(name)[peak])
    clarity = _legibility(evidence, span) * certainty(evidence, name, span)
    if _legibility(evidence, span) < 1 and _DIGIT_OR_LETTER.search(value):
        clarity *= _MAY_BE_MISREAD
    if kind is Kind.TAX_ID:
        value = identifiers.tax_id(value)
        if identifiers.tax_id_is_valid(value):
            odds, clarity = odds + _CHECKSUM, 1.0
    if value and (name == "bic" or any(map(str.isdigit, value)) or odds > 2):
        yield Candidate(value, span, odds, clarity)


def _iban(evidence: Evidence, name: str, kind: Kind, peak: int) -> Iterator[Candidate]:
    """The checksum, not the network, says where an account ends, also when it wraps."""
    line = evidence.lines[peak]
    run = grown(evidence, name, peak)
    odds = float(evidence.scores(name)[peak])
    below = evidence.between(line + 1, line + 2)
    wrapped = [*run, *(index for index in below if evidence.scores(name)[index] > -4)]
    whole_line = evidence.between(line, line)
    widened = range(max(run.start - 4, whole_line.start), min(run.stop + 8, whole_line.stop))
    for span in (run, wrapped, widened):
        value = identifiers.iban(evidence.printed(span))
        if value and identifiers.iban_is_valid(value):
            yield Candidate(value, span, odds + _CHECKSUM)
            return
    # What the page gives as the account is reported even so, and then holds the bill.
    printed = _ACCOUNT.search("".join(evidence.printed(run).upper().split()))
    if value := (printed and printed[0]) or identifiers.iban(evidence.printed(wrapped)):
        yield Candidate(value, run, odds, _legibility(evidence, run))


def _prose(evidence: Evidence, name: str, kind: Kind, peak: int) -> Iterator[Candidate]:
    if name.endswith("_name"):
        yield from names.named(evidence, name, peak)
        return
    # A table's cell must not run on into the next row's.
    block = (prose.block_around if name in HEADER_FIELDS else grown)(evidence, name, peak)
    if value := prose.tidied(evidence.printed(block)):
        odds = prose.odds(evidence, name, block)
        clarity = _legibility(evidence, block) * certainty(evidence, name, block)
        yield Candidate(value, block, odds, clarity)


_READERS: dict[Kind, Callable[[Evidence, str, Kind, int], Iterator[Candidate]]] = {
    Kind.AMOUNT: _number,
    Kind.NUMBER: _number,
    Kind.DATE: _date,
    Kind.ID: _identifier,
    Kind.TAX_ID: _identifier,
    Kind.IBAN: _iban,
    Kind.TEXT: _prose,
}
