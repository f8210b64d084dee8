"""The runs of tokens that spell a number or a date."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby

from tiltgrid.extraction.values import currencies, dates
from tiltgrid.reading.tokens import Token, join

_MINUS = {*"-−–—"}
# A number that spaces, or a letter taken for a digit, split into several tokens.
_SPLIT_NUMBER = re.compile(
    r"""\d{1,3}(?:[.,]?\ \d{3})+(?:[.,]\d+)?
      | [\d.,']*\d(?:\ [.,]\ ?|[.,]\ )\d{2,3}
      | [.,]\d\d
      | [\d.,]*[\dOo][.,][\dOo]{2}
      | \d+€\d\d""",
    re.VERBOSE,
)


def text_of(tokens: Sequence[Token], span: range) -> str:
    return join(tokens[span.start : span.stop])


def line_spans(tokens: Sequence[Token]) -> list[range]:
    lengths = [len(list(line)) for _, line in groupby(tokens, lambda token: token.line)]
    return [range(end - n, end) for n, end in zip(lengths, accumulate(lengths), strict=True)]


def number_spans(tokens: Sequence[Token], index: int) -> Iterator[range]:
    """Each way to read a number through a token: `1 234,50` may also be 1 and 234,50."""
    if not tokens[index].text[0].isdigit():
        return
    yield range(index, index + 1)
    for start in range(max(index - 2, 0), index + 1):
        for stop in range(max(index + 1, start + 2), min(start + 4, len(tokens)) + 1):
            span = range(start, stop)
            if tokens[start].phrase == tokens[stop - 1].phrase and _SPLIT_NUMBER.fullmatch(
                text_of(tokens, span)
            ):
                yield span


def with_sign(tokens: Sequence[Token], span: range) -> range:
    """The number with the minus, brackets or `CR` that belong to it."""
    phrase = tokens[span.start].phrase

    def text(index: int) -> str:
        inside = 0 <= index < len(tokens) and tokens[index].phrase == phrase
        return tokens[index].text if inside else ""

    def touch(left: int) -> bool:
        return bool(text(left) and text(left + 1)) and tokens[left].word == tokens[left + 1].word

    before = span.start - 1 - currencies.is_currency(text(span.start - 1))
    after = span.stop + currencies.is_currency(text(span.stop))
    if text(before) == "(" and text(after) == ")":
        return range(before, after + 1)
    # A dash in the middle of a phrase or a word separates; it is no sign.
    leads = not text(before - 1) or currencies.is_currency(text(before - 1))
    inside_word = touch(before - 1) and not text(before - 1).endswith(":")
    if text(before) in _MINUS and (leads or (touch(before) and not inside_word)):
        return range(before, span.stop)
    if text(after).upper() == "CR" or (text(after) in _MINUS and touch(after - 1)):
        return range(span.start, after + 1)
    return span


def date_spans(tokens: Sequence[Token], line: range) -> Iterator[range]:
    ends = [len(text_of(tokens, range(line.start, index + 1))) for index in line]
    for start, stop in dates.find(text_of(tokens, line)):
        inside = [
            index
            for index, end in zip(line, ends, strict=True)
            if end > start and end - len(tokens[index].text) < stop
        ]
        yield range(inside[0], inside[-1] + 1)
