"""Where a question's own words are printed. Its answer often stands beside or below them."""

import re
from collections.abc import Sequence

import torch
from torch import Tensor

from tiltgrid.document.schema import Question
from tiltgrid.models.tilt.places import Places

CAPTION_CUES = 5

_STEM = re.compile(r"([^\W\d_]{2,5})[^\W\d_]*")
_GRAMMAR = frozenset(
    _STEM.findall(
        "what who whom whose when where which how many much is are was were be does do did has "
        "have the this that it its an of for on in at to by with from and or"
    )
)


def caption_cues(questions: Sequence[Question], places: Places) -> Tensor:
    """[questions, tokens, CAPTION_CUES]: how each token lies to the words of each question."""
    asked = [_stems(question.text) for question in questions]
    printings: dict[str, list[int]] = {stem: [] for stems in asked for stem in stems}
    for token, word in enumerate(places.words):
        for stem in _stems(word) & printings.keys():
            printings[stem].append(token)
    cues = places.boxes.new_zeros(len(questions), len(places.words), CAPTION_CUES)
    for stem, tokens in printings.items():
        if tokens:
            # A word that is printed all over says less.
            near = _nearness(places, places.lines.new_tensor(tokens)) / len(tokens) ** 0.5
            cues[[number for number, stems in enumerate(asked) if stem in stems]] += near
    return cues


def _stems(text: str) -> set[str]:
    return set(_STEM.findall(text.casefold())) - _GRAMMAR


def _nearness(places: Places, captions: Tensor) -> Tensor:
    """[tokens, CAPTION_CUES], each to the nearest of the captions."""
    boxes, lines = places.boxes, places.lines
    ahead = torch.arange(len(lines), device=lines.device) - captions[:, None]
    below = lines - lines[captions, None]
    beside, further = (ahead > 0) & (below == 0), (ahead - 1).clamp(min=0)
    gap = torch.maximum(
        boxes[:, 0] - boxes[captions, None, 2], boxes[captions, None, 0] - boxes[:, 2]
    )
    aligned = (-gap.clamp(min=0) / 0.03).exp()
    found = [
        (ahead == 0).float(),
        beside * 0.6**further,
        beside * 0.9**further,
        aligned * (below == 1),
        aligned * (below > 0) * 0.8 ** (below - 1).clamp(min=0),
    ]
    return torch.stack(found, -1).amax(0)
