"""Labelled rows to the lines that print them."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from tiltgrid.document.fields import LINE_CELLS, TAX_CELLS
from tiltgrid.extraction.matching import Finder, Match
from tiltgrid.training.labels import Record
from tiltgrid.training.targets import ONE_OF, UNKNOWN, YES, Targets

Row = Mapping[str, str]

_FIGURES = ("unit_price", "quantity")


class Place(NamedTuple):
    """Where a row may stand: the line and tokens of its amount."""

    line: int
    amount: range
    score: float


def align_line_items(record: Record, finder: Finder, targets: Targets) -> set[int]:
    """Sets the rows' targets, and returns the tokens that they take."""
    tokens, everywhere = finder.tokens, range(len(finder.tokens))
    rows = [_printed(row) for row in record.get("line_items", [])]
    places = in_order([_places(row, finder) for row in rows])
    taken = {index for place in places if place for index in place.amount}
    placed = [(row, place) for row, place in zip(rows, places, strict=True) if place]
    lines = [-1, *(place.line for _, place in placed), tokens[-1].line + 1]

    for (row, place), above, below in zip(placed, lines, lines[2:], strict=False):
        near = [i for i in everywhere if above < tokens[i].line < below and i not in taken]
        cells: dict[str, Sequence[int]] = {"amount": place.amount}
        if match := _description(row, finder, near, place.line):
            cells["description"] = match.tokens
        for name in _FIGURES:
            free = set(near).difference(*cells.values())
            if figure := _figure(name, row, finder, free, place):
                cells[name] = figure
        for name, indices in cells.items():
            targets.set(f"line_items.{name}", indices, YES)
        own = [index for indices in cells.values() for index in indices]
        targets.set_row(tokens, own)
        taken.update(own)
        for name in row.keys() - cells.keys():
            targets.doubt(f"line_items.{name}", near)
        # Codes, units and the like are seldom labelled, but lie in the row all the same.
        beside = [i for i in near if abs(tokens[i].line - place.line) <= 1 and i not in taken]
        for name in ("in_row", *(f"line_items.{cell}" for cell in LINE_CELLS.keys() - row.keys())):
            targets.doubt(name, beside)

    if "line_items" not in record or len(placed) < len(rows):
        for name in ("in_row", *(f"line_items.{cell}" for cell in LINE_CELLS)):
            targets.doubt(name, (i for i in everywhere if i not in taken))
    return taken


def align_tax_lines(record: Record, finder: Finder, targets: Targets, in_rows: set[int]) -> None:
    tokens = finder.tokens
    unknown = set() if "tax_lines" in record else set(TAX_CELLS)
    for row in map(_printed, record.get("tax_lines", [])):
        found = {
            name: [span for span in finder.numbers(row[name]) if span.start not in in_rows]
            for name in row.keys() & TAX_CELLS.keys()
        }
        lines = [{tokens[span.start].line for span in places} for places in found.values()]
        together = {line: sum(line in own for own in lines) for own in lines for line in own}
        best = [line for line, count in together.items() if count == max(together.values())]
        for name, places in found.items():
            apart = [min(abs(tokens[span.start].line - line) for line in best) for span in places]
            nearest = [s for s, far in zip(places, apart, strict=True) if far == min(apart)]
            for span in nearest:
                targets.set(f"tax_lines.{name}", span, YES if len(nearest) == 1 else ONE_OF)
            if not places:
                unknown.add(name)
    for name in unknown:
        targets.set(f"tax_lines.{name}", range(len(tokens)), UNKNOWN)


def _printed(row: Record) -> Row:
    return {name: value for name, value in row.items() if isinstance(value, str)}


def _places(row: Row, finder: Finder) -> list[Place]:
    tokens = finder.tokens
    described = list(finder.texts(row.get("description", ""), range(len(tokens)), least=0.6))
    places: dict[int, Place] = {}
    # Of equal figures in a line the last is the amount, and the others are prices.
    for span in finder.numbers(row.get("amount") or row.get("unit_price", "")):
        line = tokens[span.start].line
        score = 1 + max((2 * m.share - _lines_apart(m, finder, line) for m in described), default=0)
        for name in row.keys() & _FIGURES:
            others = (tokens[s.start].line for s in finder.numbers(row[name]) if s != span)
            score += 0.15 * (line in others)
        score += 2 * tokens[span.start].box.x1 + 0.2 * (not tokens[span.start].text.isdigit())
        if score > 1 and (line not in places or score > places[line].score):
            places[line] = Place(line, span, score)
    return list(places.values())


def _lines_apart(match: Match, finder: Finder, line: int) -> float:
    """A penalty, larger for a description that starts below its amount."""
    first, last = (finder.tokens[match.tokens[end]].line for end in (0, -1))
    return min(0.5 * max(first - line, 0) + 0.3 * max(line - last, 0), 2)


def in_order(choices: list[list[Place]]) -> list[Place | None]:
    """The best place for each row, each below the one before; a row may stay unplaced."""
    paths: dict[int, tuple[float, list[Place | None]]] = {-1: (0.0, [])}
    for places in choices:
        extended = {line: (score, [*path, None]) for line, (score, path) in paths.items()}
        for place in places:
            score, path = max(
                (found for line, found in paths.items() if line < place.line), key=lambda f: f[0]
            )
            if score + place.score > extended.get(place.line, (0.0,))[0]:
                extended[place.line] = (score + place.score, [*path, place])
        paths = extended
    return max(paths.values(), key=lambda found: found[0])[1]


def _description(row: Row, finder: Finder, near: list[int], line: int) -> Match | None:
    matches = finder.texts(row.get("description", ""), near, least=0.6)
    return max(matches, key=lambda m: 2 * m.share - _lines_apart(m, finder, line), default=None)


def _figure(name: str, row: Row, finder: Finder, free: set[int], place: Place) -> range | None:
    def distance(span: range) -> tuple[int, int]:
        # The figure nearest to the amount, which passes over a row's position number.
        return abs(finder.tokens[span.start].line - place.line), abs(
            span.start - place.amount.start
        )

    spans = [span for span in finder.numbers(row.get(name, "")) if free.issuperset(span)]
    return min((span for span in spans if distance(span)[0] <= 2), key=distance, default=None)
