"""How wrong TILT is on documents."""

from collections.abc import Sequence
from random import Random

import torch
from torch import Tensor
from torch.nn import functional as F

from tiltgrid.document.schema import Question
from tiltgrid.models.attention import HIDDEN
from tiltgrid.models.tilt.decoding import Decoding
from tiltgrid.models.tilt.network import Asking, Reading, Tilt
from tiltgrid.models.tilt.places import places_of
from tiltgrid.models.tilt.prompts import PAD
from tiltgrid.models.tilt.steps import Step, goes_on, steps_of
from tiltgrid.models.tilt.tensors import END, FIRST_TOKEN, NEXT_CELL, NO, NONE, YES
from tiltgrid.training.tilt.masking import Cloze
from tiltgrid.training.tilt.quiz import Quiz, Truth

_FILL_IN = Question("Fill in the gaps.")
_MOST_STEPS = 60  # of a column; the rest teach little more
_STEPS_THAT_COUNT_FULLY = 16
_CLOZE_WEIGHT = 3.0


def loss_of(network: Tilt, documents: Sequence[Quiz | Cloze], random: Random) -> Tensor:
    readings = network.read([_asking(network, document) for document in documents])
    pairs = list(zip(documents, readings, strict=True))
    losses = [_cloze(network, d, reading) for d, reading in pairs if isinstance(d, Cloze)]
    if quizzes := [(d, reading) for d, reading in pairs if isinstance(d, Quiz)]:
        taught = [_taught(quiz, reading, random) for quiz, reading in quizzes]
        decoding = Decoding(network, [reading for _, reading in quizzes])
        scored = decoding.scores([[step for step, _, _ in own] for own in taught])
        for scores, own in zip(scored, taught, strict=True):
            right = torch.zeros_like(scores, dtype=torch.bool)
            pairs_right = [(row, slot) for row, (_, slots, _) in enumerate(own) for slot in slots]
            right[tuple(zip(*pairs_right, strict=True))] = True
            weights = scores.new_tensor([weight for _, _, weight in own])
            losses.append(-(scores.where(right, HIDDEN).logsumexp(1) * weights).sum())
    return torch.stack(losses).sum()


def _asking(network: Tilt, one: Quiz | Cloze) -> Asking:
    questions = [t.question for t in one.truths.values()] if isinstance(one, Quiz) else [_FILL_IN]
    places = places_of(one.document, network.fixed_slots.device, image=network.config.image)
    prompt = network.prompter.prompt(questions, places, network.prompter.spelt(places.words))
    return Asking(prompt, places, network.additions(places))


def _taught(quiz: Quiz, reading: Reading, random: Random) -> list[tuple[Step, list[int], float]]:
    """Each step, with the slots that are right for it and its weight."""
    taught = []
    for number, truth in enumerate(quiz.truths.values()):
        firsts, path = _path(truth, reading.prompt.options[number], random)
        if goes_on(truth.question, path[-1], len(reading.places.words)):
            path.append(END)
        first, *later = steps_of(path[:_MOST_STEPS], number, truth.question)
        taught.append((first, firsts, 1.0))
        weight = min(_STEPS_THAT_COUNT_FULLY / max(len(later), 1), 1) ** 0.5
        taught += [(step, [slot], weight) for step, slot in zip(later, path[1:], strict=False)]
    return taught


def _path(truth: Truth, options: range, random: Random) -> tuple[list[int], list[int]]:
    """The slots that may come first, and one whole path."""
    question = truth.question
    places = [[FIRST_TOKEN + token for token in place] for place in truth.places]
    if truth.said:
        slots = dict(zip(question.options, options, strict=True)) or {"yes": YES, "no": NO}
        path = [slots[truth.said]]
    elif not places:
        path = [NONE]
    elif not question.is_column:
        firsts = [slot for place in places for slot in (place if question.is_figure else place[:1])]
        return firsts, random.choice(places)[: 1 if question.is_figure else None]
    elif question.is_figure:
        path = [place[0] for place in places]
    else:
        path = [slot for place in places for slot in (NEXT_CELL, *place)][1:]
    return path[:1], path


def _cloze(network: Tilt, cloze: Cloze, reading: Reading) -> Tensor:
    (pieces,) = network.prompter.pieces([cloze.answer + "</s>"])
    inputs, wanted = reading.owners.new_tensor([[PAD, *pieces[:-1]], pieces])
    logits = Decoding(network, [reading]).piece_logits(inputs)
    return _CLOZE_WEIGHT * F.cross_entropy(logits.float(), wanted)
