"""What goes into BERTgrid and comes out, for one page of T tokens. Names are Triton's too."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tiltgrid.document.fields import HEADER_FIELDS, TABLES

# These are read from marks and captions, not by the network.
_BY_RULE = ("currency", "withheld_tax")
HEADER_CLASSES = tuple(name for name in HEADER_FIELDS if name not in _BY_RULE)
TABLE_CLASSES = tuple(f"{table}.{cell}" for table, cells in TABLES.items() for cell in cells)
CLASSES = (*HEADER_CLASSES, *TABLE_CLASSES, "value_start", "row_start", "in_row")
# Logits of the classes, then the lines from a token up to its row's top and down to its bottom.
COLUMN = {name: index for index, name in enumerate((*CLASSES, "row_top", "row_bottom"))}

PAGE_TYPES = ("invoice", "credit_note", "receipt", "other")
CALIBRATED = ("names", "addresses", "identifiers", "dates", "amounts", "descriptions", "figures")
BERT_WIDTH = 768
LAYOUT_TRAITS = 20
ARITHMETIC_TRAITS = 12
TRAITS = LAYOUT_TRAITS + ARITHMETIC_TRAITS


@dataclass(frozen=True, kw_only=True)
class PageInput:
    text: NDArray[np.uint8]  # [bytes]: the tokens in UTF-8, a newline between them
    boxes: NDArray[np.float32]  # [T, 4], from 0 to 1 across the printed area
    lines: NDArray[np.int32]  # [T]
    traits: NDArray[np.float32]  # [T, TRAITS]


@dataclass(frozen=True, kw_only=True)
class PageScores:
    token_scores: NDArray[np.float32]  # [T, len(COLUMN)]
    page_scores: NDArray[np.float32]  # logits of PAGE_TYPES, then of being a bill's first page
    # [CALIBRATED, 2]. It comes with the scores, so that it is always that of their model.
    calibration: NDArray[np.float32]


def pack_calibration(curves: Mapping[str, Sequence[float]]) -> NDArray[np.float32]:
    return np.array([curves.get(group, (1, 0)) for group in CALIBRATED], np.float32)


def pack_text(tokens: list[str]) -> NDArray[np.uint8]:
    return np.frombuffer("\n".join(tokens).encode(errors="replace"), np.uint8)


def unpack_text(text: NDArray[np.uint8]) -> list[str]:
    return text.tobytes().decode().split("\n")
