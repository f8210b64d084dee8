"""Quizzes on generated bills and forms."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from tiltgrid.document.schema import Question, ValueType
from tiltgrid.extraction.asking.bills import bill_schema
from tiltgrid.extraction.asking.inputs import tilt_input
from tiltgrid.reading.tokens import tokenise
from tiltgrid.training.marked import marked_tokens
from tiltgrid.training.synth.blocks import Block
from tiltgrid.training.synth.dice import Dice
from tiltgrid.training.synth.forms import compose_form
from tiltgrid.training.synth.generator import compose, marked_pages
from tiltgrid.training.synth.noise import Scanner
from tiltgrid.training.synth.render import small_pictures
from tiltgrid.training.tilt.quiz import Quiz, Truth, in_reading_order

_SCANNED = 0.2
_SCANNED_RECEIPTS = 0.8


def bill_quiz(seed: int, *, pictured: bool) -> tuple[Quiz, str]:
    """With the bill's type."""
    sheets = compose(seed)
    scanned = _SCANNED_RECEIPTS if sheets.bill.form == "receipt" else _SCANNED
    questions = {name: q for name, q in bill_schema().questions.items() if not q.is_inferred}
    return _quiz(sheets.pages, questions, {}, Dice(seed), scanned, pictured), sheets.bill.type


def form_quiz(seed: int, *, pictured: bool) -> Quiz:
    form = compose_form(seed)
    questions = {
        asked.name: Question(asked.question, ValueType(asked.type), asked.options, asked.is_column)
        for asked in form.asked
    }
    said = {asked.name: asked.answer for asked in form.asked}
    return _quiz(form.pages, questions, said, Dice(seed), _SCANNED, pictured)


def _quiz(
    sheets: Sequence[Block],
    questions: Mapping[str, Question],
    said: Mapping[str, str | None],
    dice: Dice,
    scanned: float,
    pictured: bool,
) -> Quiz:
    pages, marks = marked_pages(sheets, Scanner(dice) if dice.chance(scanned) else None)
    if pictured:
        shown = zip(pages, small_pictures(sheets), strict=True)
        pages = tuple(replace(page, picture=picture) for page, picture in shown)
    tokenised = tokenise(pages)
    tokens = [token for page in tokenised for token in page]
    printings: dict[str, dict[tuple[int, int], list[int]]] = defaultdict(lambda: defaultdict(list))
    for mark, own in marked_tokens(marks, tokenised):
        printings[mark.name][tokens[own[0]].page, mark.printing] += own

    truths = {}
    for name, question in questions.items():
        places = sorted(sorted(set(own)) for own in printings[name].values())
        if question.is_figure:  # without their signs, which the answer need not point at
            places = [[i for i in own if tokens[i].text[0].isalnum()] or own for own in places]
        if question.is_inferred:
            truths[name] = Truth(question, said=said[name])
        elif not question.is_column or in_reading_order(places):
            truths[name] = Truth(question, places)
    return Quiz(tilt_input(pages, tokenised), truths)
