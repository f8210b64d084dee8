"""Salient-span masking: T5 spells out the names and figures that were taken off a page."""

from dataclasses import dataclass, replace
from random import Random

import numpy as np

from tiltgrid.document.page import PICTURE_SHAPE
from tiltgrid.models.bertgrid.tensors import pack_text, unpack_text
from tiltgrid.models.tilt.tensors import TiltInput
from tiltgrid.training.tilt.quiz import Quiz

_MASKED = 0.08  # spans for each token
_SALIENCE = 5
_MOST_SPANS = 30
_BLANKED = 0.8


@dataclass(frozen=True)
class Cloze:
    document: TiltInput
    answer: str  # each sentinel, followed by the words that it stands for


def cloze(document: TiltInput, random: Random) -> Cloze:
    words = unpack_text(document.text)
    salient = [word[0].isupper() or word[0].isdigit() for word in words]
    count = min(int(_MASKED * len(words)) + 1, _MOST_SPANS)
    starts = random.choices(range(len(words)), [1 + _SALIENCE * s for s in salient], k=count)
    kept, answer = np.ones(len(words), bool), list[str]()
    pictures, traits = document.pictures.copy(), document.traits.copy()
    for start in sorted(set(starts)):
        if not kept[start]:
            continue
        stop = start + 1
        while stop < min(start + 3, len(words)) and salient[stop]:
            if document.lines[stop] != document.lines[start]:
                break
            stop += 1
        sentinel = f"<extra_id_{len(answer)}>"
        answer.append(" ".join([sentinel, *words[start:stop]]))
        words[start], traits[start], kept[start + 1 : stop] = sentinel, 0, False
        if random.random() < _BLANKED:
            edges = document.regions[start:stop] * np.tile(PICTURE_SHAPE[::-1], 2)
            x0, y0 = edges[:, :2].min(0).clip(0).astype(int)
            x1, y1 = edges[:, 2:].max(0).clip(0).astype(int) + 1
            pictures[document.pages[start], y0:y1, x0:x1] = 255
    masked = replace(document, text=pack_text(words), pictures=pictures, traits=traits)
    return Cloze(Quiz(masked, {}).keeping(kept).document, " ".join(answer))
