"""How far a value reaches along its line."""

from tiltgrid.extraction.decoding.evidence import Evidence, probability

_SAME_WORD = 1.0  # a value more often ends with its word than inside it


def floor_below(peak: float) -> float:
    """The score that a token needs to join a peak: even odds, or less beside a weak peak."""
    return min(-0.5, float(peak) - 2.0)


def grown(evidence: Evidence, name: str, peak: int, floor: float | None = None) -> range:
    """The run through `peak` whose scores exceed the floor by most, so it spans small holes."""
    scores, tokens = evidence.scores(name), evidence.tokens
    floor = floor_below(scores[peak]) if floor is None else floor
    line = evidence.between(evidence.lines[peak], evidence.lines[peak])
    ends = []
    for step in (-1, 1):
        end, gain, best, index = peak, 0.0, 0.0, peak + step
        while index in line and gain > best - 4:
            last, token = tokens[index - step], tokens[index]
            gain += min(float(scores[index]) - floor, 3) + _SAME_WORD * (token.word == last.word)
            gain -= 2.0 * (token.phrase != last.phrase)
            if gain > best:
                end, best = index, gain
            index += step
        ends.append(end)
    return range(ends[0], ends[1] + 1)


def certainty(evidence: Evidence, name: str, span: range) -> float:
    """How sure it is that the value has neither a token too many nor one too few."""
    scores, tokens = evidence.scores(name), evidence.tokens
    peak = probability(scores[span.start : span.stop].max())
    inside = min(probability(scores[index]) for index in span) / peak
    beside = [
        probability(scores[index]) / peak
        for index, edge in ((span.start - 1, span.start), (span.stop, span.stop - 1))
        if 0 <= index < len(tokens)
        and tokens[index].phrase == tokens[edge].phrase
        and any(map(str.isalnum, tokens[index].text))
    ]
    return inside * max(1 - max(beside, default=0.0), 0)
