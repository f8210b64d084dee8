"""Sighted words to an upright, straight page of lines."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from tiltgrid.document.page import Box, Line, Page, Word
from tiltgrid.reading.lines import group_lines
from tiltgrid.reading.sighting import Sighting

Reals = NDArray[np.float64]

_QUARTER = math.pi / 2
# A word at a wider angle to the page is a margin note, a stamp or a watermark.
_ASKEW = math.radians(20)


def lay_out(number: int, shape: tuple[int, ...], sightings: Sequence[Sighting]) -> Page:
    """`shape` is the rows and columns of the picture that the words were sighted on."""
    rows, columns = shape
    if not sightings:
        return Page(number=number, aspect=columns / rows, lines=())
    angle = _main_angle(sightings)
    cos, sin = math.cos(angle), math.sin(angle)
    width, height = columns * abs(cos) + rows * abs(sin), columns * abs(sin) + rows * abs(cos)

    x, y, length, tall, turn = np.array(
        [(s.x - columns / 2, s.y - rows / 2, s.width, s.height, s.angle) for s in sightings]
    ).T
    x, y = x * cos + y * sin + width / 2, y * cos - x * sin + height / 2
    turn = _wrapped(turn - angle)
    level = np.abs(turn) < _ASKEW
    along, aslant = np.abs(np.cos(turn)), np.abs(np.sin(turn))
    across = np.where(level, length, length * along + tall * aslant) / 2
    down = np.where(level, tall, length * aslant + tall * along) / 2
    edges = np.stack([x - across, y - down, x + across, y + down], axis=1)
    boxes = np.clip(edges / (width, height, width, height), 0, 1).tolist()
    words = [Word(s.text, Box(*box), s.confidence) for s, box in zip(sightings, boxes, strict=True)]

    edges[level, 1::2] -= _sag(x[level], y[level], turn[level], length[level], tall[level])[:, None]
    lines = _lines(words, edges, level)
    for side in (turn <= -_ASKEW, turn >= _ASKEW):
        if side.any():
            lines += _lines(words, _own_edges(x, y, length, tall, turn), side)

    a, b = width * cos / columns, -height * sin / columns
    d, e = width * sin / rows, height * cos / rows
    to_shown = (a, b, (1 - a - b) / 2, d, e, (1 - d - e) / 2)
    return Page(number=number, aspect=width / height, lines=lines, to_shown=to_shown)


def _main_angle(sightings: Sequence[Sighting]) -> float:
    """The direction of most of the text: a quarter turn, and the skew around it."""
    angles = np.array([s.angle for s in sightings])
    letters = np.array([len(s.text) for s in sightings])
    quarter = np.bincount(np.round(angles / _QUARTER).astype(int) % 4, letters).argmax() * _QUARTER
    skews = _wrapped(angles - quarter)
    near = np.abs(skews) <= _QUARTER / 2 + 1e-6
    skew = np.quantile(skews[near], 0.5, weights=letters[near], method="inverted_cdf")
    return float(quarter + skew)


def _wrapped(angles: Reals) -> Reals:
    return (angles + math.pi) % math.tau - math.pi


def _sag(x: Reals, y: Reals, turn: Reals, length: Reals, tall: Reals) -> Reals:
    """How far a curl or perspective has moved each word from the height of its line's middle.

    The slopes of the words nearby give a slope at every point, which is summed along the line.
    """
    if np.abs(turn).max() < 1e-3:
        return np.zeros_like(x)
    stops = np.linspace(x.min(), x.max() + 1, 12)
    heights = np.linspace(y.min(), y.max() + 1, 48)
    reach_x, reach_y = (stops[-1] - stops[0]) / 6, 4 * np.median(tall)
    near_x = 1 / (1 + ((stops[:, None] - x) / reach_x) ** 2) ** 2
    near_y = length / (1 + ((heights[:, None] - y) / reach_y) ** 2) ** 2
    # einsum, as `@` would start BLAS threads.
    slopes = np.einsum("hw,sw->hs", near_y * np.tan(turn), near_x)
    slopes /= np.einsum("hw,sw->hs", near_y, near_x) + 1e-12
    steps = (slopes[:, 1:] + slopes[:, :-1]) / 2 * np.diff(stops)
    drop = np.pad(np.cumsum(steps, axis=1), ((0, 0), (1, 0)))
    drop -= drop.mean(axis=1, keepdims=True)
    row = np.abs(heights[:, None] - y).argmin(axis=0)
    return np.array([np.interp(at, stops, drop[r]) for at, r in zip(x, row, strict=True)])


def _own_edges(x: Reals, y: Reals, length: Reals, tall: Reals, turn: Reals) -> Reals:
    """Each word's box as one sees it who turns the page to read that word."""
    u, v = x * np.cos(turn) + y * np.sin(turn), y * np.cos(turn) - x * np.sin(turn)
    return np.stack([u - length / 2, v - tall / 2, u + length / 2, v + tall / 2], axis=1)


def _lines(words: Sequence[Word], edges: Reals, chosen: NDArray[np.bool_]) -> tuple[Line, ...]:
    """The chosen words, grouped by `edges` in place of their own boxes."""
    stand_ins = (Word(str(i), Box(*edges[i].tolist())) for i in np.flatnonzero(chosen))
    return tuple(tuple(words[int(w.text)] for w in line) for line in group_lines(stand_ins))
