"""What goes into TILT and comes out, for T tokens on any pages. Names are Triton's too."""

import json
from collections.abc import Sequence
from dataclasses import astuple, dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from tiltgrid.document.schema import Question, ValueType
from tiltgrid.models.arrays import Arrays

# An answer is a path through slots: these, then the tokens, then the question's options.
NONE, END, NEXT_CELL, YES, NO = range(5)
FIRST_TOKEN = 5


@dataclass(frozen=True, kw_only=True)
class TiltInput:
    """`text`, `boxes`, `lines` and `traits` are those of each page's PageInput, joined."""

    text: NDArray[np.uint8]
    boxes: NDArray[np.float32]
    lines: NDArray[np.int32]  # counted on through the pages
    traits: NDArray[np.float32]
    pages: NDArray[np.int32]  # [T]: which of `pictures` a token is on
    regions: NDArray[np.float32]  # [T, 4]: its box on that picture, from 0 to 1
    pictures: NDArray[np.uint8]  # [pages, *PICTURE_SHAPE]


@dataclass(frozen=True, kw_only=True)
class Replies:
    """A row for each question."""

    chances: NDArray[np.float32]  # of each slot to be the answer's first
    paths: NDArray[np.int32]  # the likeliest answer that is not None, padded with END
    path_chances: NDArray[np.float32]  # of each of those steps


NO_REPLIES: Arrays = {
    "chances": np.zeros((0, 1), np.float32),
    "paths": np.zeros((0, 1), np.int32),
    "path_chances": np.zeros((0, 1), np.float32),
}


class Answerer(Protocol):
    """What the pipeline needs of TILT, wherever it runs."""

    @property
    def model(self) -> str | None:
        """The name of the weights, which each result carries. It is known once they answer."""

    def answer(self, document: TiltInput, questions: Sequence[Question]) -> Replies: ...


def pack(document: TiltInput, questions: Sequence[Question]) -> Arrays:
    written = json.dumps([astuple(question) for question in questions]).encode()
    return vars(document) | {"questions": np.frombuffer(written, np.uint8)}


def unpack(arrays: Arrays) -> tuple[TiltInput, list[Question]]:
    questions = [
        Question(text, kind and ValueType(kind), tuple(options), is_column)
        for text, kind, options, is_column in json.loads(arrays["questions"].tobytes())
    ]
    return TiltInput(**{name: arrays[name] for name in TiltInput.__annotations__}), questions
