"""A page's tokens as the arrays that the network takes."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from tiltgrid.extraction.traits import arithmetic_traits, layout_traits
from tiltgrid.models.bertgrid.tensors import PageInput, pack_text
from tiltgrid.reading.tokens import Token

_SHEET = 1.4  # a usual page's height, in widths


def page_input(tokens: Sequence[Token], aspect: float) -> PageInput:
    square = np.array([token.box for token in tokens]) * [aspect, 1, aspect, 1]
    boxes = _across_printed_area(square)
    traits = np.hstack([layout_traits(tokens, square), arithmetic_traits(tokens, boxes)])
    return PageInput(
        text=pack_text([token.text for token in tokens]),
        boxes=boxes.astype(np.float32),
        lines=np.array([token.line - tokens[0].line for token in tokens], np.int32),
        traits=traits.astype(np.float32),
    )


def _across_printed_area(boxes: NDArray[np.float64]) -> NDArray[np.float64]:
    """Margins are dropped, so a till slip reads the same wherever it lay on the scanner."""
    origin = boxes[:, :2].min(0)
    width, height = np.maximum(boxes[:, 2:].max(0) - origin, 1e-3)
    size = (width, max(height, _SHEET * width))
    scaled: NDArray[np.float64] = (boxes - np.tile(origin, 2)) / np.tile(size, 2)
    return scaled.clip(0, 1)
