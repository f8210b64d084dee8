"""Words to lines that run across the page."""

from bisect import bisect_left, insort
from collections.abc import Iterable

from tiltgrid.document.page import Box, Line, Word

# Words join if they share this much of their height. A line's last word counts for more than an
# earlier one, so a line may bend, yet it is not led astray by one word that is out of line.
_ENOUGH, _EARLIER = 0.45, 0.4


def split_phrase(text: str, box: Box) -> list[Word]:
    """The words of a phrase whose box alone is known."""
    words, start = [], 0
    for word in text.split():
        start = text.index(word, start)
        words.append(Word(word, box.part(start, start + len(word), len(text))))
        start += len(word)
    return words


def group_lines(words: Iterable[Word]) -> tuple[Line, ...]:
    """From left to right, each word joins the line that it is most level with."""
    lines: list[list[Word]] = []
    placed: list[tuple[float, int, Box]] = []  # by the height of their middles, with their lines
    for word in sorted(words, key=lambda word: word.box.x0):
        box = word.box
        middle, reach = (box.y0 + box.y1) / 2, box.y1 - box.y0
        low, high = (bisect_left(placed, (middle + offset,)) for offset in (-reach, reach))
        best, chosen = _ENOUGH, len(lines)
        for _, index, other in placed[low:high]:
            last = lines[index][-1].box
            share = _level(box, other) - (0 if other is last else _EARLIER)
            if share > best and not _is_stacked(last, box):
                best, chosen = share, index
        if chosen == len(lines):
            lines.append([])
        lines[chosen].append(word)
        insort(placed, (middle, chosen, box))
    lines.sort(key=lambda line: sum(w.box.y0 + w.box.y1 for w in line) / len(line))
    return tuple(map(tuple, lines))


def _level(a: Box, b: Box) -> float:
    return 2 * (min(a.y1, b.y1) - max(a.y0, b.y0)) / (a.y1 - a.y0 + b.y1 - b.y0 + 1e-9)


def _is_stacked(left: Box, right: Box) -> bool:
    """One over the other, so in two lines, however their heights overlap."""
    return right.x0 + right.x1 < 2 * left.x1 and _level(left, right) < 0.7
