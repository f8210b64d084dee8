"""Rows of text set as a table."""

from collections.abc import Sequence

from tiltgrid.training.synth.blocks import (
    BOTTOM,
    LEFT,
    RIGHT,
    TOP,
    Block,
    Shape,
    overlay,
    paragraph,
    stack,
    table_row,
)
from tiltgrid.training.synth.forms.draft import Draft
from tiltgrid.training.synth.text import Text


def grid(
    draft: Draft, rows: Sequence[Sequence[Text]], figures: Sequence[bool], width: float
) -> Block:
    """The first row is the head; `figures` says which columns hold them."""
    dice, style = draft.dice, draft.style
    font = style.small if len(figures) > 6 or dice.chance(0.2) else style.font
    gap, wrap = font.size * dice.uniform(0.8, 1.6), font.size * dice.uniform(11, 24)
    right = dice.one(RIGHT, RIGHT, RIGHT, LEFT)
    aligns = [right if figure else LEFT for figure in figures]
    head_wrap, head_font = font.size * dice.one(6, 20, 20), font.bold(style.strong.heavy)
    cells = [[paragraph(t, head_font, head_wrap, a) for t, a in zip(rows[0], aligns, strict=True)]]
    cells += [[paragraph(text, font, wrap) for text in row] for row in rows[1:]]
    widths = [max(cell.width for cell in column) for column in zip(*cells, strict=True)]
    if dice.chance(0.8):
        gap = max(gap, (width - sum(widths)) / len(widths))
    ruling, pad = dice.weighted({"head": 5, "rows": 3, "cells": 3, "none": 1}), dice.uniform(0.3, 3)
    lines = []
    for index, row in enumerate(cells):
        line = table_row(row, widths, aligns, gap, TOP if index else BOTTOM).padded(gap / 2, pad)
        if ruling == "cells":
            boxes = tuple(
                Shape(sum(widths[:i]) + gap * i, 0, w + gap, line.height, "frame")
                for i, w in enumerate(widths)
            )
            line = overlay([(0, 0, line), (0, 0, Block(shapes=boxes))])
        elif index == 0 and ruling != "none":
            line = line.inked(dice.one("rule", "shade"))
        elif ruling == "rows":
            line = line.inked("rule")
        lines.append(line)
    return stack(lines).within(width)
