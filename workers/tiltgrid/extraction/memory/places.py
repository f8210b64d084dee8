"""The place on one bill that answers to a place on another, told by the words around both."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tiltgrid.document.fields import Kind
from tiltgrid.extraction import spans
from tiltgrid.extraction.matching import squeeze
from tiltgrid.extraction.memory.sheet import Sheet, Span

_REACH = 3  # lines
_NEAR = 0.08  # of the printed width


class Place(NamedTuple):
    line: int
    left: float
    right: float

    def holds(self, sheet: Sheet, span: Span) -> bool:
        return sheet.tokens[span[0]].line == self.line and self.distance(sheet, span) < _NEAR

    def distance(self, sheet: Sheet, span: Span) -> float:
        """A value may be set flush left, flush right or centred."""
        left, right = sheet.edges(_first_line(sheet, span))
        moves = (left - self.left, right - self.right)
        return min(abs(moves[0]), abs(moves[1]), abs(sum(moves) / 2))


def carried(old: Sheet, span: Span, new: Sheet) -> Place | None:
    """By the nearest word that both bills print equally often, which is mostly the caption."""
    line, (left, right) = old.tokens[span[0]].line, old.edges(_first_line(old, span))
    pairs = [
        pair
        for word, places in old.words.items()
        if len(new.words.get(word, ())) == len(places)
        for pair in zip(places, new.words[word], strict=True)
        if abs(old.tokens[pair[0]].line - line) <= _REACH and pair[0] not in span
    ]

    def remoteness(pair: tuple[int, int]) -> float:
        down, (start, end) = line - old.tokens[pair[0]].line, old.edges(pair[:1])
        beside = max(left - end, 2 * (start - right), 0)
        return (down if down >= 0 else -1.5 * down) + beside * (3 if down else 1)

    if not pairs:
        return None
    before, now = min(pairs, key=remoteness)
    shift = new.edges([now])[0] - old.edges([before])[0]
    return Place(line + new.tokens[now].line - old.tokens[before].line, left + shift, right + shift)


def value_at(sheet: Sheet, place: Place, kind: Kind, like: str) -> Span | None:
    """The tokens there that could be a value of the kind. An identifier must be shaped `like`."""
    options = [span for span in _spans(sheet, place.line, kind, like) if place.holds(sheet, span)]
    return min(options, key=lambda span: place.distance(sheet, span) - len(span) / 50, default=None)


def _spans(sheet: Sheet, line: int, kind: Kind, like: str) -> Iterator[Span]:
    own = sheet.lines.get(line)
    if not own:
        return
    if kind is Kind.DATE:
        yield from spans.date_spans(sheet.tokens, range(own[0], own[-1] + 1))
    elif kind is Kind.AMOUNT:
        bare = (span for index in own for span in spans.number_spans(sheet.tokens, index))
        yield from (spans.with_sign(sheet.tokens, span) for span in bare)
    elif kind is Kind.TEXT:
        yield from sheet.phrases(line)
    else:
        for phrase in sheet.phrases(line):
            runs = (phrase[a:b] for a in range(len(phrase)) for b in range(a + 1, len(phrase) + 1))
            yield from (run for run in runs if _is_like(sheet, run, like))


def _is_like(sheet: Sheet, run: Span, like: str) -> bool:
    text, after = sheet.printed(run), sheet.tokens[run[-1] + 1 : run[-1] + 2]
    cut_short = any(t.word == sheet.tokens[run[-1]].word and squeeze(t.text) for t in after)
    return _shape(text) == _shape(like) and abs(len(text) - len(like)) <= 2 and not cut_short


def _shape(text: str) -> str:
    return re.sub(r"[^\W\d_]+", "a", re.sub(r"\d+", "0", text))


def _first_line(sheet: Sheet, span: Span) -> Span:
    return [index for index in span if sheet.tokens[index].line == sheet.tokens[span[0]].line]
