"""The paper's three augmentations, and the shortening of long documents."""

from dataclasses import replace
from random import Random

import cv2
import numpy as np

from tiltgrid.document.page import PICTURE_SHAPE
from tiltgrid.models.bertgrid.tensors import pack_text, unpack_text
from tiltgrid.models.tilt.tensors import TiltInput
from tiltgrid.training.tilt.quiz import Quiz

AUGMENTATIONS = ("case", "spatial", "affine")

_LINES_DROPPED_TOGETHER = 5
_RECASED = 0.125
_MOSTLY = 0.75


def recased(document: TiltInput, random: Random) -> TiltInput:
    """Answers point at tokens, so they change case with the document."""
    if random.random() > _RECASED:
        return document
    change = random.choice([str.lower, str.upper])
    return replace(document, text=pack_text([change(w) for w in unpack_text(document.text)]))


def stretched(document: TiltInput, random: Random) -> TiltInput:
    """Distances change by a factor each way. Heights stay, as vertical ones are told in them."""
    across, down = (1.25 ** random.uniform(-1, 1) for _ in range(2))
    boxes = document.boxes.copy()
    boxes[:, ::2] = 0.5 + (boxes[:, ::2] - 0.5) * across
    boxes[:, 1::2] += boxes[:, 1:2] * (down - 1)
    return replace(document, boxes=boxes)


def warped(document: TiltInput, random: Random) -> TiltInput:
    """The pictures turned, sheared, scaled and shifted a little, with their regions."""
    if random.random() > 0.9:
        return document
    size = np.array(PICTURE_SHAPE[::-1])
    matrix = cv2.getRotationMatrix2D(
        tuple(size / 2), random.uniform(-5, 5), random.uniform(0.9, 1.1)
    )
    shear = np.tan(np.radians(random.uniform(-5, 5)))
    matrix[0] += shear * (matrix[1] - (0, 0, size[1] / 2))
    matrix[:, 2] += size * [random.uniform(-0.03, 0.03) for _ in size]
    pictures = [
        cv2.warpAffine(picture, matrix, tuple(size), borderValue=(255,))
        for picture in document.pictures
    ]
    corners = document.regions[:, [[0, 1], [2, 1], [0, 3], [2, 3]]] * size
    corners = (corners @ matrix[:, :2].T + matrix[:, 2]) / size
    regions = np.hstack([corners.min(1), corners.max(1)]).astype(np.float32)
    return replace(document, pictures=np.stack(pictures), regions=regions)


def shortened(quiz: Quiz, tokens: int, random: Random) -> Quiz:
    """Lines go until about `tokens` are left. A printing of each field stays, captioned."""
    lines = quiz.document.lines
    if len(lines) <= tokens:
        return quiz
    needed = {int(lines[0]), int(lines[0]) + 1}
    for truth in quiz.truths.values():
        if truth.places:
            place = truth.places[0] if truth.question.is_column else random.choice(truth.places)
            needed.update(range(lines[place[0]] - 2, lines[place[-1]] + 1))
    spare = np.array([line for line in np.unique(lines) if line not in needed])
    runs = np.array_split(spare, len(spare) // _LINES_DROPPED_TOGETHER + 1)
    random.shuffle(runs)
    kept = np.ones(len(lines), bool)
    while runs and kept.sum() > tokens:
        kept &= ~np.isin(lines, runs.pop())
    # A part of a value is worse than none of it, and what is inferred may rest on any line.
    for truth in quiz.truths.values():
        for place in truth.places:
            if kept[list(place)].any():
                kept |= np.isin(lines, lines[list(place)])
    sure = {
        n: t for n, t in quiz.truths.items() if not t.question.is_inferred or kept.mean() > _MOSTLY
    }
    return replace(quiz, truths=sure).keeping(kept)
