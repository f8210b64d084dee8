"""Which documents each step sees, and what is asked of them."""

import tomllib
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from random import Random

import numpy as np

from tiltgrid.document.schema import Question, ValueType
from tiltgrid.extraction.asking.bills import FIRST_PAGE, TYPE, bill_schema, spoken
from tiltgrid.models.tilt.prompts import QUESTIONS_A_PROMPT
from tiltgrid.training.tilt import augmentation
from tiltgrid.training.tilt.generated import bill_quiz, form_quiz
from tiltgrid.training.tilt.masking import Cloze, cloze
from tiltgrid.training.tilt.quiz import Quiz, Truth
from tiltgrid.training.tilt.recipe import DOCUMENTS_A_STEP, TiltRecipe

_SEEDS = 10**9  # far from those of `tiltgrid synth`
_FORMS = 0.55  # of the generated documents; the rest are bills
_PICTURED = 0.6
_TEXTLESS = 0.015
_REWORDED = 0.3
_UNTYPED = 0.12
_MOST_COLUMNS = 3
_LENGTHS = {230: 5, 400: 4, 900: 1}  # in tokens, with how often each is the most
_USER_LENGTHS = {400: 3, 900: 2, 1800: 1}
_USUAL = {"seller_name": 5, "seller_address": 3, "invoice_number": 4, "issue_date": 2, "total": 3}

# The documents of each seller in one label file, each with its type if it is a bill.
Sellers = Sequence[Sequence[tuple[Quiz, str | None]]]


class Mixture:
    def __init__(self, labelled: Sequence[Sellers], recipe: TiltRecipe) -> None:
        self._labelled = [sellers for sellers in labelled if sellers]
        self._recipe = recipe

    def documents(self, step: int) -> list[Quiz | Cloze]:
        random = Random(f"{self._recipe.seed} {step}")
        return [self._document(random) for _ in range(DOCUMENTS_A_STEP)]

    def _document(self, random: Random) -> Quiz | Cloze:
        recipe, lengths = self._recipe, _LENGTHS
        seed = _SEEDS + random.randrange(_SEEDS)
        pictured = "image" not in recipe.without and random.random() < _PICTURED
        if self._labelled and random.random() < recipe.real_share:
            quiz, kind = random.choice(random.choice(random.choice(self._labelled)))
            if recipe.schema:
                lengths = _USER_LENGTHS
            else:
                quiz = _bill_page(quiz, kind, random)
        elif random.random() < _FORMS:
            quiz = form_quiz(seed, pictured=pictured)
        else:
            quiz = _bill_page(*bill_quiz(seed, pictured=pictured), random)
        is_cloze = random.random() < recipe.span_share
        if not (quiz.truths or is_cloze):
            return self._document(random)

        (length,) = random.choices(list(lengths), list(lengths.values()))
        quiz = augmentation.shortened(_some_questions(quiz, random), length, random)
        document = quiz.document
        changes = (augmentation.recased, augmentation.stretched, augmentation.warped)
        for name, change in zip(augmentation.AUGMENTATIONS, changes, strict=True):
            if name not in recipe.without:
                document = change(document, random)
        if is_cloze and len(document.lines):
            return cloze(document, random)
        return replace(quiz, document=document) if quiz.truths else self._document(random)


def _bill_page(quiz: Quiz, kind: str | None, random: Random) -> Quiz:
    """Bills are read a page at a time."""
    fields, count = bill_schema().fields, len(quiz.document.pictures)
    number = random.choice([0, *range(count)])
    quiz = quiz.page(number)
    typed = {TYPE: Truth(fields[TYPE], said=spoken(kind))} if kind and number == 0 else {}
    shows_type = kind in ("invoice", "receipt") and typed and np.ptp(quiz.document.pictures[0])
    if shows_type and random.random() < _TEXTLESS:
        return Quiz(quiz.document, typed).keeping(np.zeros(len(quiz.document.lines), bool))
    truths = {name: _reworded(name, truth, random) for name, truth in quiz.truths.items()}
    first = Truth(fields[FIRST_PAGE], said="no" if number else "yes")
    return Quiz(quiz.document, truths | typed | {FIRST_PAGE: first})


def _reworded(name: str, truth: Truth, random: Random) -> Truth:
    if random.random() > _REWORDED:
        return truth
    return replace(truth, question=replace(truth.question, text=random.choice(_wordings()[name])))


@cache
def _wordings() -> dict[str, list[str]]:
    return tomllib.loads(Path(__file__).with_name("wordings.toml").read_text("utf-8"))


def _some_questions(quiz: Quiz, random: Random) -> Quiz:
    """A full prompt teaches most, but users also ask one thing. Absent values teach least."""

    def turn(name: str) -> float:
        truth = quiz.truths[name]
        return random.expovariate(_USUAL.get(name, 1.5) if truth.places or truth.said else 0.5)

    order = sorted(quiz.truths, key=turn)
    columns = [name for name in order if quiz.truths[name].question.is_column]
    count = QUESTIONS_A_PROMPT if random.random() < 0.75 else random.randint(1, 6)
    chosen = [name for name in order if name not in columns[_MOST_COLUMNS:]][:count]
    return replace(
        quiz, truths={name: _maybe_untyped(quiz.truths[name], random) for name in chosen}
    )


def _maybe_untyped(truth: Truth, random: Random) -> Truth:
    question = truth.question
    if question.is_column or question.type is ValueType.CHOICE or random.random() > _UNTYPED:
        return truth
    return replace(truth, question=Question(question.text))
