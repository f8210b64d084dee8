"""Pages as the arrays that TILT takes."""

from collections.abc import Sequence

import numpy as np

from tiltgrid.document.page import Page
from tiltgrid.extraction.inputs import page_input
from tiltgrid.models.bertgrid.tensors import TRAITS, pack_text
from tiltgrid.models.tilt.tensors import TiltInput
from tiltgrid.reading import miniature
from tiltgrid.reading.tokens import Token


def tilt_input(pages: Sequence[Page], tokenised: Sequence[Sequence[Token]]) -> TiltInput:
    tokens = [token for own in tokenised for token in own]
    written = [
        page_input(own, page.aspect) for page, own in zip(pages, tokenised, strict=True) if own
    ]
    return TiltInput(
        text=pack_text([token.text for token in tokens]),
        boxes=np.vstack([np.zeros((0, 4), np.float32), *(page.boxes for page in written)]),
        lines=np.array([token.line for token in tokens], np.int32),
        traits=np.vstack([np.zeros((0, TRAITS), np.float32), *(page.traits for page in written)]),
        pages=np.arange(len(pages), dtype=np.int32).repeat([len(own) for own in tokenised]),
        regions=np.array([token.box for token in tokens], np.float32).reshape(-1, 4),
        pictures=np.stack([miniature.opened(page.picture) for page in pages]),
    )
