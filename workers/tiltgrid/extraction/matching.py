"""Where a known value is printed, allowing for OCR's mistakes and for wrapped lines."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from decimal import Decimal
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from rapidfuzz import fuzz

from tiltgrid.extraction import spans
from tiltgrid.extraction.values import dates, numbers
from tiltgrid.extraction.values.style import Conventions
from tiltgrid.reading.tokens import Token

_FURTHEST_LINE = 4


class Match(NamedTuple):
    tokens: list[int]
    share: float  # of the label's letters and digits, less a penalty for jumps


class _Link(NamedTuple):
    """A token that spells characters `start` to `end` of the label."""

    token: int
    start: int
    end: int
    gain: float


def squeeze(text: str) -> str:
    """Letters and digits only, in lower case and without accents."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text.casefold())))


class Finder:
    def __init__(self, tokens: Sequence[Token]) -> None:
        self.tokens = tokens
        self._squeezed = [squeeze(token.text) for token in tokens]
        self._phrases: dict[int, tuple[float, float]] = {}
        for token in tokens:
            left, _ = self._phrases.get(token.phrase, (token.box.x0, 0))
            self._phrases[token.phrase] = (left, token.box.x1)

    def numbers(self, label: str) -> list[range]:
        return self._numbers.get(abs(Decimal(label)), []) if label else []

    def dates(self, label: str) -> list[range]:
        return self._dates.get(label, [])

    def texts(self, label: str, among: Iterable[int], least: float) -> Iterator[Match]:
        """The places that spell at least the share `least` of the label, best first."""
        wanted = squeeze(label)
        links = [link for index in among for link in self._links(index, wanted)]
        while links:
            chain, gain = self._best_chain(links)
            if gain < least * len(wanted):
                return
            yield Match(self._filled(chain, label), gain / len(wanted))
            links = [link for link in links if link.token not in chain]

    @cached_property
    def _numbers(self) -> dict[Decimal, list[range]]:
        found: dict[Decimal, list[range]] = defaultdict(list)
        for index in range(len(self.tokens)):
            for span in spans.number_spans(self.tokens, index):
                text = spans.text_of(self.tokens, span)
                for value in numbers.readings(text):
                    if span not in found[abs(value)]:
                        found[abs(value)].append(span)
        return found

    @cached_property
    def _dates(self) -> dict[str, list[range]]:
        found = defaultdict(list)
        for line in spans.line_spans(self.tokens):
            compact = [range(i, i + 1) for i in line if self.tokens[i].text.isdigit()]
            for span in (*spans.date_spans(self.tokens, line), *compact):
                text = spans.text_of(self.tokens, span)
                days: set[date] = set()
                for day_first in (True, False):
                    days.update(dates.readings(text, Conventions(day_first=day_first)))
                for day in days:
                    found[day.isoformat()].append(span)
        return found

    def _links(self, index: int, wanted: str) -> list[_Link]:
        text = self._squeezed[index]
        if not text:
            return []
        exact = [_Link(index, *m.span(), len(text)) for m in re.finditer(re.escape(text), wanted)]
        if exact or len(text) < 4 or len(text) > 1.6 * len(wanted):
            return exact
        near = fuzz.partial_ratio_alignment(text, wanted, score_cutoff=70)
        if not near:
            return []
        gain = (near.dest_end - near.dest_start) * near.score / 100
        return [_Link(index, near.dest_start, near.dest_end, gain)]

    def _best_chain(self, links: list[_Link]) -> tuple[list[int], float]:
        best: list[tuple[float, list[int]]] = []
        for position, link in enumerate(links):
            gain, chain = 0.0, []
            for earlier in range(position - 1, -1, -1):
                last = links[earlier]
                if self.tokens[link.token].line - self.tokens[last.token].line > _FURTHEST_LINE:
                    break
                if last.token < link.token and last.end <= link.start + (link.gain > 3):
                    joined = best[earlier][0] - self._jump(last, link)
                    if joined > gain:
                        gain, chain = joined, best[earlier][1]
            best.append((gain + link.gain, [*chain, link.token]))
        gain, chain = max(best, key=lambda found: found[0])
        return chain, gain

    def _jump(self, last: _Link, link: _Link) -> float:
        a, b = self.tokens[last.token], self.tokens[link.token]
        missed = max(link.start - last.end, 0)
        if a.line == b.line:
            passed = sum(map(len, self._squeezed[last.token + 1 : link.token]))
            return 0.4 * abs(passed - missed) + 0.3 * (b.phrase - a.phrase)
        (a0, a1), (b0, b1) = self._phrases[a.phrase], self._phrases[b.phrase]
        return 0.3 * (b.line - a.line + missed) + 30 * max(b0 - a1, a0 - b1 - 0.06, 0)

    def _filled(self, chain: list[int], label: str) -> list[int]:
        """The chain with the punctuation and misread tokens in it and at its edges."""
        filled = set(chain)
        for a, b in pairwise(chain):
            if self.tokens[a].phrase == self.tokens[b].phrase:
                filled.update(range(a, b))
        for index in sorted(filled):
            for other in (index - 1, index + 1):
                if not 0 <= other < len(self.tokens) or self._squeezed[other]:
                    continue
                mark = self.tokens[other].text
                outer = label.startswith(mark) if other < chain[0] else label.endswith(mark)
                inner = chain[0] < other < chain[-1] and mark in label
                if self.tokens[other].phrase == self.tokens[index].phrase and (outer or inner):
                    filled.add(other)
        return sorted(filled)
