"""Pages typed as text, with the scores that a network might give them.

`{total 12.00}` marks a value. `{total=-1 12.00}` gives its log odds, and `{total,amount_due …}`
several classes. `d`, `q`, `p` and `a` stand for a row's description, quantity, price and amount;
`d^` is a description on its row's first line where that is not the amount's line.
"""

import re

import numpy as np

from tiltgrid.document.page import Box, Page
from tiltgrid.document.part import Part
from tiltgrid.extraction.pipeline import documents_of
from tiltgrid.models.bertgrid.tensors import (
    CLASSES,
    COLUMN,
    PAGE_TYPES,
    PageScores,
    pack_calibration,
)
from tiltgrid.reading.lines import split_phrase
from tiltgrid.reading.tokens import tokenise

SURE = 9.0
WIDTH = 100
MARK = re.compile(r"\{(\S+) ([^}]*)\}")
SHORT = {
    "d": "line_items.description",
    "q": "line_items.quantity",
    "p": "line_items.unit_price",
    "a": "line_items.amount",
    "rate": "tax_lines.rate",
    "base": "tax_lines.base",
    "tax": "tax_lines.amount",
}


def page_of(sketch, number=1):
    rows = [MARK.sub(r"\2", row) for row in sketch.strip("\n").splitlines()]
    lines = [
        tuple(split_phrase(row, Box(0, n / 60, len(row) / WIDTH, (n + 0.7) / 60)))
        for n, row in enumerate(rows)
        if row.strip()
    ]
    return Page(number=number, aspect=0.7, lines=tuple(lines))


def scores_of(sketch, type, first):
    [tokens] = tokenise([page_of(sketch)])
    scores = np.full((len(tokens), len(COLUMN)), -SURE, np.float32)
    scores[:, len(CLASSES) :] = 0
    for line, row in enumerate(row for row in sketch.splitlines() if row.strip()):
        for mark in MARK.finditer(row):
            start = len(MARK.sub(r"\2", row[: mark.start()]))
            inside = [
                index
                for index, token in enumerate(tokens)
                if token.line == line
                and start <= round(token.box.x0 * WIDTH) < start + len(mark[2])
            ]
            for name, _, odds in (name.partition("=") for name in mark[1].split(",")):
                scores[inside, COLUMN["row_start"]] = SURE if "^" in name else 0
                name = name.rstrip("^")
                scores[inside, COLUMN[SHORT.get(name, name)]] = float(odds or SURE)
    whole = [SURE * (kind == type) for kind in PAGE_TYPES] + [SURE if first else -SURE]
    return PageScores(
        token_scores=scores,
        page_scores=np.array(whole, np.float32),
        calibration=pack_calibration({}),
    )


class SketchScorer:
    model = "sketch"

    def __init__(self, scores):
        self.scores = iter(scores)

    def score(self, pages):
        return [next(self.scores) for _ in pages]


def documents(*sketches, type="invoice", first_pages=(1,)):
    numbered = list(enumerate(sketches, 1))
    scorer = SketchScorer(scores_of(sketch, type, n in first_pages) for n, sketch in numbered)
    return documents_of(Part(pages=tuple(page_of(s, n) for n, s in numbered)), scorer)


def document(*sketches, type="invoice"):
    [only] = documents(*sketches, type=type)
    return only


def values(cells):
    return {name: cell.value for name, cell in cells.items()}


def codes(document):
    return [reason.code for reason in document.reasons]
