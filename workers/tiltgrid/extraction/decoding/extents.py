"""How far a value reaches along its line."""

from collections.abc import Sequence

from tiltgrid.document.fields import HEADER_FIELDS, Kind
from tiltgrid.extraction.decoding.evidence import Evidence, probability
from tiltgrid.reading.tokens import Token

# What an edge gains or costs by where it lies, in log odds.
_AT_PHRASE_END = 2.0
_AT_SEPARATOR = 1.0
_INSIDE_WORD = -1.0
_BETWEEN_LETTER_AND_DIGIT = -4.0
_AT_START = 1.5
_ACROSS_GAP = 3.0
_GIVEN_UP = 12.0


def floor_below(peak: float) -> float:
    """The score that a token needs to join a peak: even odds, or less beside a weak peak."""
    return min(-0.5, float(peak) - 2.0)


def grown(evidence: Evidence, name: str, peak: int, floor: float | None = None) -> range:
    """The run through `peak` whose scores exceed the floor by most, so it spans small holes."""
    scores, tokens = evidence.scores(name), evidence.tokens
    floor = floor_below(scores[peak]) if floor is None else floor
    line = evidence.between(evidence.lines[peak], evidence.lines[peak])

    def start_bonus(index: int) -> float:
        # Only names and addresses are taught where they start.
        taught = HEADER_FIELDS.get(name) is Kind.TEXT
        return _AT_START if taught and evidence.scores("value_start")[index] > 0 else 0.0

    ends = []
    for step in (-1, 1):
        gain, options = 0.0, {}
        for index in range(peak, line.stop if step > 0 else line.start - 1, step):
            if index != peak:
                gain += min(float(scores[index]) - floor, 3)
                if tokens[index].phrase != tokens[index - step].phrase:
                    gain -= _ACROSS_GAP + start_bonus(max(index, index - step))
            if gain < -_GIVEN_UP:
                break
            beyond = tokens[index + step] if index + step in line else None
            options[index] = gain + _edge(tokens[index], beyond) + start_bonus(index) * (step < 0)
        ends.append(max(options, key=options.__getitem__))
    return range(ends[0], ends[1] + 1)


def _edge(last: Token, beyond: Token | None) -> float:
    if beyond is None or beyond.phrase != last.phrase:
        return _AT_PHRASE_END
    left, right = sorted((last, beyond), key=lambda token: (token.word, token.offset))
    if left.text[-1] in ":#º°" or beyond.text in "|·•,":
        return _AT_SEPARATOR
    if left.word != right.word:
        return 0.0
    return _BETWEEN_LETTER_AND_DIGIT if (left.text[-1] + right.text[0]).isalnum() else _INSIDE_WORD


def certainty(evidence: Evidence, name: str, value: Sequence[int]) -> float:
    """How sure it is that the value has neither a word too many nor one too few."""
    scores, tokens = evidence.scores(name), evidence.tokens
    peak = probability(scores[list(value)].max())
    shares = {
        index: probability(scores[index]) / peak
        for own in value
        for index in (own - 1, own, own + 1)
        if 0 <= index < len(tokens)
        and tokens[index].line == tokens[own].line
        and any(map(str.isalnum, tokens[index].text))
    }
    by_word: dict[int, float] = {}
    for index in shares.keys() & value:
        by_word[tokens[index].word] = max(by_word.get(tokens[index].word, 0), shares[index])
    beside = [share for index, share in shares.items() if index not in value]
    return min([1.0, *by_word.values()]) * max(1 - max(beside, default=0.0), 0)
