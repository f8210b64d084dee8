"""Questions and a document as word pieces, in chunks that each begin with the questions."""

from collections.abc import Sequence
from itertools import chain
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
        slots, options = [*self._fixed, *spelt], []
        asked: list[tuple[int, ...]] = []
        for owner, question in enumerate(questions):
            (worded,) = self.pieces([_worded(question)])
            own = [(piece, NOWHERE) for piece in worded]
            options.append(range(len(slots), len(slots) + len(question.options)))
            for pieces in self.pieces([f"{option}," for option in question.options]):
                own += [(piece, len(slots)) for piece in pieces]
                slots.append(pieces)
            asked += [(p, owner, n - len(own), NOWHERE, s) for n, (p, s) in enumerate(own)]

        tokens = ((p, n, FIRST_TOKEN + n) for n, pieces in enumerate(spelt) for p in pieces)
        tiles = ((PAD, n, NOWHERE) for n in range(len(spelt), len(places.pages)))
        text = [(p, SHARED, n, at, slot) for n, (p, at, slot) in enumerate(chain(tokens, tiles))]
        device, chunks = places.boxes.device, []
        for seen, kept in windows(len(text), _CHUNK, _MARGIN):
            rows = [(*row, kept.start == 0) for row in asked]
            rows += [
                (p, o, n - seen.start, a, s, n in kept)
                for p, o, n, a, s in text[seen.start : seen.stop]
            ]
            rows.append(
                (self._fixed[END][0], SHARED, len(seen), NOWHERE, NOWHERE, kept.stop == len(text))
            )
            *columns, is_kept = torch.tensor(rows, device=device).T
            chunks.append(Chunk._make([*columns, is_kept.bool()]))
        ends = torch.tensor([(pieces[0], pieces[-1]) for pieces in slots], device=device)
        allowed = [
            _allowed(q, len(spelt), own, len(slots))
            for q, own in zip(questions, options, strict=True)
        ]
        return Prompt(questions, chunks, ends, options, torch.stack(allowed).to(device))


def _worded(question: Question) -> str:
    kind = " ".join(filter(None, ["all" * question.is_column, question.type])) or "question"
    return f"{kind}: {question.text}" + " options:" * bool(question.options)


def _allowed(question: Question, tokens: int, options: range, slots: int) -> Tensor:
    allowed = torch.zeros(2, slots, dtype=torch.bool)
    first, later = allowed
    first[[NONE, *options]] = True
    first[[YES, NO]] = question.type in (None, ValueType.YES_NO)
    allowed[:, FIRST_TOKEN : FIRST_TOKEN + tokens] = not question.is_inferred
    later[END] = True
    later[NEXT_CELL] = question.is_column and not question.is_figure
    return allowed
