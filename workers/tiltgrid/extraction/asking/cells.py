"""TILT's replies as typed values, in the page's own spelling and with its boxes."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from tiltgrid.document.amounts import written
from tiltgrid.document.extraction import Cell, Cells
from tiltgrid.document.page import Page
from tiltgrid.document.schema import Question, ValueType
from tiltgrid.extraction import spans
from tiltgrid.extraction.asking.reply import Reply
from tiltgrid.extraction.decoding.evidence import printed_cell
from tiltgrid.extraction.values import conventions, dates, numbers
from tiltgrid.reading.tokens import Token, join

_ABSENT = 0.5
_CONSIDERED = 0.002
_AMBIGUOUS = 0.6  # what is left of the confidence in a `1.234` or `03/04/2026` that is open
_ROW_REACH = 2
_DEBRIS = " ,;:|#"


class Typist:
    def __init__(self, pages: Sequence[Page], tokens: Sequence[Token]) -> None:
        self._pages, self._tokens = {page.number: page for page in pages}, tokens
        self._conventions = conventions.infer("\n".join(page.text for page in pages))
        self._lines = {tokens[line.start].line: line for line in spans.line_spans(tokens)}

    def field(self, reply: Reply) -> Cell | None:
        if reply.absent > _ABSENT:
            return None
        if reply.question.is_figure:
            return self._likeliest_figure(reply)
        if reply.cells:
            return self._words(reply.cells[0][0], reply.chance_of_path(self._tokens))
        value = max(reply.said, key=reply.said.__getitem__)
        confidence = round(reply.said[value], 3)
        return Cell(value=value, text=None, confidence=confidence, origin="tilt", inferred=True)

    def rows(self, columns: Mapping[str, Reply]) -> list[Cells]:
        """The longest column gives the rows, and each other cell joins the nearest."""
        found = {name: self._column(reply) for name, reply in columns.items()}
        rows: list[tuple[int, dict[str, Cell]]] = []
        for name in sorted(found, key=lambda name: -len(found[name])):
            is_full, earlier = len(found[name]) == len(rows), list(rows)
            for index, (line, cell) in enumerate(found[name]):
                near = [r for r in earlier if name not in r[1] and abs(r[0] - line) <= _ROW_REACH]
                if is_full or near:
                    row = rows[index] if is_full else min(near, key=lambda r: abs(r[0] - line))
                    row[1][name] = cell
                else:
                    rows.append((line, {name: cell}))
            rows.sort(key=lambda row: row[0])
        return [{name: cells[name] for name in columns if name in cells} for _, cells in rows]

    def _column(self, reply: Reply) -> list[tuple[int, Cell]]:
        found = []
        for own, chance in reply.cells if reply.absent <= _ABSENT else ():
            is_figure = reply.question.is_figure
            cell = (
                self._figure(reply.question, own[0], chance)
                if is_figure
                else self._words(own, chance)
            )
            if cell:
                found.append((self._tokens[own[0]].line, cell))
        return found

    def _likeliest_figure(self, reply: Reply) -> Cell | None:
        """A value is as likely as all its printings together."""
        chances: dict[str, float] = defaultdict(float)
        places: dict[str, int] = {}
        for index in np.argsort(-reply.starts, kind="stable").tolist():
            if (chance := float(reply.starts[index])) < _CONSIDERED:
                break
            if cell := self._figure(reply.question, index, chance):
                chances[cell.value] += chance
                places.setdefault(cell.value, index)
        value = max(chances, key=chances.__getitem__, default=None)
        if value is None or chances[value] < reply.absent / 2:
            return None
        return self._figure(reply.question, places[value], chances[value])

    def _figure(self, question: Question, index: int, chance: float) -> Cell | None:
        tokens, style = self._tokens, self._conventions
        if question.type is ValueType.DATE:
            around = (
                s for s in spans.date_spans(tokens, self._lines[tokens[index].line]) if index in s
            )
            span = next(around, range(index, index + 1))
            values = [day.isoformat() for day in dates.readings(spans.text_of(tokens, span), style)]
        else:
            bare = max(spans.number_spans(tokens, index), key=len, default=range(index, index + 1))
            span = spans.with_sign(tokens, bare)
            found = numbers.readings(spans.text_of(tokens, span), style)
            values = [written(number, question.kind) for number in found]
        if not values:
            return None
        return self._cell(values[0], span, chance * (_AMBIGUOUS if len(values) > 1 else 1))

    def _words(self, own: Sequence[int], chance: float) -> Cell | None:
        value = join(self._tokens[index] for index in own).strip(_DEBRIS)
        return self._cell(value, own, chance) if value else None

    def _cell(self, value: str, own: Sequence[int], chance: float) -> Cell:
        tokens = [self._tokens[index] for index in own]
        legibility = min(token.confidence for token in tokens)
        page = self._pages[tokens[0].page]
        return printed_cell(value, tokens, page, min(chance, 1) * legibility, "tilt")
