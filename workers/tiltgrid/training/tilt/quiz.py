"""A document with questions and their true answers."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tiltgrid.document.schema import Question
from tiltgrid.models.bertgrid.tensors import pack_text, unpack_text
from tiltgrid.models.tilt.tensors import TiltInput

_PER_TOKEN = ("boxes", "lines", "traits", "pages", "regions")


@dataclass(frozen=True)
class Truth:
    """`places` are a field's printings, of which any is right, or a column's cells in order.

    `said` is the answer to a choice or a yes/no question. With neither, the value is absent.
    """

    question: Question
    places: Sequence[Sequence[int]] = ()
    said: str | None = None


def in_reading_order(cells: Sequence[Sequence[int]]) -> bool:
    """Only then can an answer run through them."""
    return all(a[-1] < b[0] for a, b in pairwise(cells))


@dataclass(frozen=True)
class Quiz:
    document: TiltInput
    truths: dict[str, Truth]

    def keeping(self, kept: NDArray[np.bool_]) -> "Quiz":
        """With only these tokens. A value that is no longer printed is absent."""
        renumbered = np.cumsum(kept) - 1

        def left(truth: Truth) -> Truth:
            places = (list(place) for place in truth.places)
            return replace(truth, places=[renumbered[p].tolist() for p in places if kept[p].all()])

        words = unpack_text(self.document.text)
        arrays: dict[str, Any] = {name: vars(self.document)[name][kept] for name in _PER_TOKEN}
        text = pack_text([words[index] for index in np.flatnonzero(kept)])
        document = replace(self.document, text=text, **arrays)
        return Quiz(document, {name: left(truth) for name, truth in self.truths.items()})

    def page(self, number: int) -> "Quiz":
        quiz = self.keeping(self.document.pages == number)
        pictures = self.document.pictures[number : number + 1]
        document = replace(quiz.document, pages=0 * quiz.document.pages, pictures=pictures)
        return replace(quiz, document=document)
