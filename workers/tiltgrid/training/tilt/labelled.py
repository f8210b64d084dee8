"""Quizzes from labels that are only values. What cannot be found on the page is not asked."""

from collections.abc import Iterator, Mapping, Sequence

from tiltgrid.document.page import Page
from tiltgrid.document.schema import Question, Schema, ValueType
from tiltgrid.extraction.asking.inputs import tilt_input
from tiltgrid.extraction.matching import Finder
from tiltgrid.reading.tokens import tokenise
from tiltgrid.training.alignment import text_matches
from tiltgrid.training.labels import Record, accepted, tables_of
from tiltgrid.training.row_alignment import Place, in_order
from tiltgrid.training.targets import UNKNOWN
from tiltgrid.training.tilt.quiz import Quiz, Truth, in_reading_order

_ROW_REACH = 3  # lines from a row's main line to the start of one of its cells

_Found = Mapping[str, list[Sequence[int]]]  # the printings of each cell of a row


def labelled_quiz(record: Record, pages: Sequence[Page], schema: Schema) -> Quiz:
    tokenised = tokenise(pages)
    finder = Finder([token for page in tokenised for token in page])
    truths = {}
    for name, question in schema.fields.items():
        if name in record["fields"]:
            values = accepted(record["fields"][name])
            if question.is_inferred:
                truths[name] = Truth(question, said=values[0] if values else None)
            elif (places := _printings(question, values, finder)) or not values:
                truths[name] = Truth(question, places)
    for table, rows in tables_of(record).items():
        columns = schema.tables.get(table, {})
        for name, cells in _columns(columns, rows, finder):
            truths[f"{table}.{name}"] = Truth(columns[name], cells)
    return Quiz(tilt_input(pages, tokenised), truths)


def _printings(question: Question, values: list[str], finder: Finder) -> list[Sequence[int]]:
    if question.is_figure:
        find = finder.dates if question.type is ValueType.DATE else finder.numbers
        return [span for value in values for span in find(value)]
    everywhere = range(len(finder.tokens))
    matches = text_matches(values, finder, everywhere, is_prose=question.type is ValueType.TEXT)
    return [match.tokens for match, label in matches if label != UNKNOWN]


def _columns(
    columns: Mapping[str, Question], rows: Sequence[Record], finder: Finder
) -> Iterator[tuple[str, list[Sequence[int]]]]:
    """The columns of which every labelled cell is found."""
    found = [
        {n: _printings(q, accepted(row[n]), finder) for n, q in columns.items() if row.get(n)}
        for row in rows
    ]
    places = in_order([_row_places(row, columns, finder) for row in found])
    taken: set[int] = set()
    placed = [
        _cells(row, columns, place.line, taken, finder) if place else {}
        for row, place in zip(found, places, strict=True)
    ]
    for name in columns:
        cells = [row[name] for row in placed if name in row]
        if len(cells) == sum(name in row for row in found) and in_reading_order(cells):
            yield name, cells


def _row_places(row: _Found, columns: Mapping[str, Question], finder: Finder) -> list[Place]:
    """The lines that the row may stand on. A cell counts for more the rarer its value is."""
    lines = {name: [finder.tokens[p[0]].line for p in places] for name, places in row.items()}

    def score(line: int) -> float:
        return sum(
            max(1 - min(abs(line - other) for other in own) / (_ROW_REACH + 1), 0)
            * (1 + 1 / len(own) + (not columns[name].is_figure))
            for name, own in lines.items()
            if own
        )

    return [Place(n, range(0), score(n)) for n in {n for own in lines.values() for n in own}]


def _cells(
    row: _Found, columns: Mapping[str, Question], line: int, taken: set[int], finder: Finder
) -> dict[str, Sequence[int]]:
    """Text goes first, as it may hold figures. Equal figures go to their columns from the right."""

    def apart(place: Sequence[int]) -> int:
        return abs(finder.tokens[place[0]].line - line)

    cells = {}
    from_the_right = list(row)[::-1]
    for name in sorted(from_the_right, key=lambda name: columns[name].is_figure):
        free = [p for p in row[name] if taken.isdisjoint(p) and apart(p) <= _ROW_REACH]
        if free:
            cells[name] = min(free, key=lambda place: (apart(place), -place[0]))
            taken.update(cells[name])
    return cells
