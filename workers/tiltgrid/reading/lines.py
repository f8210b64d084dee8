"""Words to lines that run across the page."""

from collections.abc import Iterable

from tiltgrid.document.page import Box, Line, Word


def split_phrase(text: str, box: Box) -> list[Word]:
    """The words of a phrase whose box alone is known."""
    words, start = [], 0
    for word in text.split():
        start = text.index(word, start)
        words.append(Word(word, box.part(start, start + len(word), len(text))))
        start += len(word)
    return words


def group_lines(words: Iterable[Word]) -> tuple[Line, ...]:
    """Each word joins the line whose last word it overlaps most in height, so a line may bend."""
    lines: list[list[Word]] = []
    for word in sorted(words, key=lambda word: word.box.x0):
        best = max(lines, key=lambda line: _overlap(line[-1].box, word.box), default=None)
        if best and _overlap(best[-1].box, word.box) > 0.5:
            best.append(word)
        else:
            lines.append([word])
    lines.sort(key=lambda line: sum(w.box.y0 + w.box.y1 for w in line) / len(line))
    return tuple(map(tuple, lines))


def _overlap(a: Box, b: Box) -> float:
    return 2 * (min(a.y1, b.y1) - max(a.y0, b.y0)) / (a.y1 - a.y0 + b.y1 - b.y0 + 1e-9)
