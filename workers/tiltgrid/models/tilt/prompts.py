"""Questions and a document as word pieces, in chunks that each begin with the questions."""

from collections.abc import Iterator, Sequence
from math import ceil
from pathlib import Path
from typing import NamedTuple

import torch
from tokenizers import Tokenizer
from torch import Tensor

from tiltgrid.document.schema import Question, ValueType
from tiltgrid.models.tilt.places import Places
from tiltgrid.models.tilt.tensors import END, FIRST_TOKEN, NEXT_CELL, NO, NONE, YES
from tiltgrid.models.windows import windows

QUESTIONS_A_PROMPT = 13
SHARED = -1  # the owner of the pieces that are the document's
NOWHERE = -1  # the place and slot of those that have none
PAD = 0

_CHUNK, _MARGIN = 800, 48
_LETTERS = 1200  # of the questions in one prompt
# An answer is pointed at, not spelt, so the middle of a long token can go.
_PIECES_KEPT = (3, 1)
# T5 has no pieces for these, and would read a ticked box like an empty one.
_TICKS = str.maketrans(dict.fromkeys("☒☑✓✔✗✘", "[X]") | dict.fromkeys("☐□", "[ ]"))
_FIXED_SLOTS = ("None", "</s>", "|", "yes", "no")


class Chunk(NamedTuple):
    pieces: Tensor
    owners: Tensor  # the question that a piece is of
    positions: Tensor  # each question stands as if it alone came right before the document
    places: Tensor
    slots: Tensor
    kept: Tensor  # whether the decoder sees this piece in this chunk


class Prompt(NamedTuple):
    questions: Sequence[Question]
    chunks: list[Chunk]
    ends: Tensor  # [slots, 2]: the first and last piece of each
    options: list[range]  # each question's slots
    allowed: Tensor  # [questions, 2, slots]: for an answer's first step, and for the later ones


class Prompter:
    def __init__(self, folder: Path) -> None:
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_truncation()
        self._tokenizer.no_padding()
        self._fixed = self.pieces(_FIXED_SLOTS)
        self._unknown = [self._tokenizer.get_vocab()["<unk>"]]

    def pieces(self, texts: Sequence[str]) -> list[list[int]]:
        return [self._tokenizer.encode(text, add_special_tokens=False).ids for text in texts]

    def spelt(self, words: Sequence[str]) -> list[list[int]]:
        head, tail = _PIECES_KEPT
        unlike = list(set(words))
        pieces = self.pieces([word.translate(_TICKS) for word in unlike])
        spellings = dict(zip(unlike, pieces, strict=True))
        return [spellings[w][:head] + spellings[w][head:][-tail:] or self._unknown for w in words]

    def prompt(
        self, questions: Sequence[Question], places: Places, spelt: Sequence[list[int]]
    ) -> Prompt:
        slots, options, asked = [*self._fixed, *spelt], [], []
        for owner, question in enumerate(questions):
            (worded,) = self.pieces([_worded(question)])
            own = [(piece, NOWHERE) for piece in worded]
            options.append(range(len(slots), len(slots) + len(question.options)))
            for pieces in self.pieces([f"{option}," for option in question.options]):
                own += [(piece, len(slots)) for piece in pieces]
                slots.append(pieces)
            asked += [
                (piece, owner, position, NOWHERE, slot)
                for position, (piece, slot) in enumerate(own, -len(own))
            ]
        device = places.boxes.device
        chunks = list(self._chunks(asked, spelt, places))
        ends = torch.tensor([(pieces[0], pieces[-1]) for pieces in slots], device=device)
        pairs = zip(questions, options, strict=True)
        allowed = torch.stack([_allowed(*pair, len(spelt), len(slots)) for pair in pairs])
        return Prompt(questions, chunks, ends, options, allowed.to(device))

    def _chunks(
        self, asked: Sequence[tuple[int, ...]], spelt: Sequence[list[int]], places: Places
    ) -> Iterator[Chunk]:
        """`asked` has a row for each piece of the questions, with the columns of a Chunk."""
        text = [(p, place, FIRST_TOKEN + place) for place, own in enumerate(spelt) for p in own]
        text += [(PAD, place, NOWHERE) for place in range(len(spelt), len(places.pages))]
        (end,) = self._fixed[END]
        for seen, kept in windows(len(text), _CHUNK, _MARGIN):
            rows = [(*row, kept.start == 0) for row in asked]
            for position, index in enumerate(seen):
                piece, place, slot = text[index]
                rows.append((piece, SHARED, position, place, slot, index in kept))
            rows.append((end, SHARED, len(seen), NOWHERE, NOWHERE, kept.stop == len(text)))
            *columns, is_kept = torch.tensor(rows, device=places.boxes.device).T
            yield Chunk._make([*columns, is_kept.bool()])


def in_prompts(questions: Sequence[Question]) -> list[list[Question]]:
    """As few as hold them, and of like size."""
    most = ceil(len(questions) / ceil(len(questions) / QUESTIONS_A_PROMPT))
    prompts: list[list[Question]] = []
    for question in questions:
        if not prompts or len(prompts[-1]) == most or _letters([*prompts[-1], question]) > _LETTERS:
            prompts.append([])
        prompts[-1].append(question)
    return prompts


def _letters(questions: Sequence[Question]) -> int:
    return sum(len(text) for question in questions for text in (question.text, *question.options))


def _worded(question: Question) -> str:
    kind = " ".join(filter(None, ["all" * question.is_column, question.type])) or "question"
    return f"{kind}: {question.text}" + " options:" * bool(question.options)


def _allowed(question: Question, options: range, tokens: int, slots: int) -> Tensor:
    allowed = torch.zeros(2, slots, dtype=torch.bool)
    first, later = allowed
    first[[NONE, *options]] = True
    first[[YES, NO]] = question.type in (None, ValueType.YES_NO)
    allowed[:, FIRST_TOKEN : FIRST_TOKEN + tokens] = not question.is_inferred
    later[END] = True
    later[NEXT_CELL] = question.is_column and not question.is_figure
    return allowed
