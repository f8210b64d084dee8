"""Bills read by TILT. Its answers become scores, so that one decoder serves both networks."""

from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from tiltgrid.document import schema_file
from tiltgrid.document.page import Page
from tiltgrid.document.schema import Schema
from tiltgrid.extraction.asking.inputs import tilt_input
from tiltgrid.extraction.asking.reply import Reply, replies_to
from tiltgrid.extraction.decoding.evidence import ScoredPage
from tiltgrid.folders import SCHEMAS
from tiltgrid.models.bertgrid.tensors import COLUMN, PAGE_TYPES, PageScores, pack_calibration
from tiltgrid.models.tilt.tensors import Answerer
from tiltgrid.reading.tokens import Token, tokenise

TYPE, FIRST_PAGE = "type", "first_page"
_NEVER = -12.0


@cache
def bill_schema() -> Schema:
    return schema_file.load(SCHEMAS / "bill.yaml")


def spoken(kind: str) -> str:
    return kind.replace("_", " ")


def scored_by_tilt(pages: Sequence[Page], answerer: Answerer) -> Iterator[ScoredPage]:
    questions = bill_schema().questions
    for page, tokens in zip(pages, tokenise(pages), strict=True):
        if tokens:
            replies = replies_to(list(questions.values()), tilt_input([page], [tokens]), answerer)
            scores = _scores(dict(zip(questions, replies, strict=True)), tokens)
            yield ScoredPage(page, tokens, scores, "tilt")


def _scores(replies: dict[str, Reply], tokens: Sequence[Token]) -> PageScores:
    types, first = replies.pop(TYPE).said, replies.pop(FIRST_PAGE).said
    scores = np.full((len(tokens), len(COLUMN)), _NEVER, np.float32)
    scores[:, COLUMN["row_top"] :] = 0
    for name, reply in replies.items():
        own = scores[:, COLUMN[name]]
        if reply.question.is_figure and not reply.question.is_column:
            own[:] = _log_odds(reply.by_spelling(tokens))
        elif not reply.question.is_column and reply.cells:
            cell, _ = reply.cells[0]
            own[cell] = _log_odds(reply.chance_of_path(tokens))
            scores[cell[0], COLUMN["value_start"]] = max(own[cell[0]], 0)
        elif reply.absent < 0.5:
            for cell, chance in reply.cells:
                own[cell] = _log_odds(0.5 + chance / 2)
                if name == "line_items.description":
                    top = [i for i in cell if tokens[i].line == tokens[cell[0]].line]
                    scores[top, COLUMN["row_start"]] = -_NEVER
    whole = [*(np.log(types[spoken(kind)] + 1e-9) for kind in PAGE_TYPES), _log_odds(first["yes"])]
    return PageScores(
        token_scores=scores,
        page_scores=np.array(whole, np.float32),
        calibration=pack_calibration({}),
    )


def _log_odds(chances: NDArray[np.float32] | float) -> NDArray[np.float32]:
    bounded = np.clip(chances, np.exp(_NEVER), 1 - np.exp(_NEVER))
    odds: NDArray[np.float32] = np.log(bounded / (1 - bounded))
    return odds
