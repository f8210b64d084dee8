"""What the network should say of each token."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tiltgrid.document.fields import HEADER_FIELDS, Kind
from tiltgrid.extraction.matching import Finder
from tiltgrid.models.bertgrid.tensors import CLASSES, COLUMN
from tiltgrid.reading.tokens import Token
from tiltgrid.training.labels import Record, accepted
from tiltgrid.training.marked import MarkedDocument, marked_tokens

UNKNOWN, NO, YES = -1, 0, 1
ONE_OF = 2  # the value is printed in several places, of which one at least is the field


@dataclass
class Targets:
    classes: NDArray[np.int8]  # [T, CLASSES]
    row_edges: NDArray[np.float32]  # [T, 2]: lines up and down, where `in_row` is YES

    @staticmethod
    def background(tokens: int) -> "Targets":
        targets = Targets(
            np.zeros((tokens, len(CLASSES)), np.int8), np.zeros((tokens, 2), np.float32)
        )
        targets.set("value_start", range(tokens), UNKNOWN)
        targets.set("row_start", range(tokens), UNKNOWN)
        return targets

    def set(self, name: str, indices: Iterable[int], label: int) -> None:
        self.classes[list(indices), COLUMN[name]] = label

    def doubt(self, name: str, indices: Iterable[int]) -> None:
        """Nothing is taught about these tokens, except those already found to be the value."""
        self.set(name, (i for i in indices if self.classes[i, COLUMN[name]] == NO), UNKNOWN)

    def set_start(self, value: Sequence[int]) -> None:
        self.set("value_start", value[1:], NO)
        self.set("value_start", value[:1], YES)

    def set_row(self, tokens: Sequence[Token], cells: Sequence[int]) -> None:
        top, bottom = (edge(tokens[index].line for index in cells) for edge in (min, max))
        self.set("in_row", cells, YES)
        for index in cells:
            line = tokens[index].line
            self.set("row_start", [index], YES if line == top else NO)
            self.row_edges[index] = (line - top, bottom - line)


def from_marks(document: MarkedDocument, pages: Sequence[Sequence[Token]]) -> Targets:
    tokens = [token for page in pages for token in page]
    targets = Targets.background(len(tokens))
    rows: dict[tuple[int, int | None], list[int]] = defaultdict(list)
    for mark, marked in marked_tokens(document.marks, pages):
        if mark.name in COLUMN:
            targets.set(mark.name, marked, YES)
        if mark.name.startswith("line_items."):
            rows[tokens[marked[0]].page, mark.row] += marked
    for cells in rows.values():
        targets.set_row(tokens, cells)
    _set_starts(targets, tokens, document.record)
    return targets


def _set_starts(targets: Targets, tokens: Sequence[Token], record: Record) -> None:
    """Marks do not say where one printing of a name ends and the next begins; its value does."""
    finder = Finder(tokens)
    for name, label in record["fields"].items():
        if HEADER_FIELDS[name] is not Kind.TEXT:
            continue
        free = np.flatnonzero(targets.classes[:, COLUMN[name]] == YES).tolist()
        for value in accepted(label):
            for match in finder.texts(value, free, least=0.75):
                targets.set_start(match.tokens)
                free = [index for index in free if index not in match.tokens]
