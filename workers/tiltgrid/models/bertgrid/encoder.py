"""The frozen BERT: LayoutLM's first layers, giving one vector a token."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence
from transformers import LayoutLMModel
from transformers.utils import logging

from tiltgrid.models.bertgrid.batching import groups
from tiltgrid.models.bertgrid.tensors import BERT_WIDTH

_WINDOW = 510  # BERT's 512 positions, less [CLS] and [SEP]
_MARGIN = 32  # pieces at a window's inner edge that only serve as context


class Window(NamedTuple):
    """The pieces that BERT sees at once, and those of them whose vectors are kept."""

    seen: range
    kept: range


def windows(pieces: int) -> Iterator[Window]:
    """Overlapping windows of near equal size, which between them keep each piece once."""
    count = 1 if pieces <= _WINDOW else -(-pieces // (_WINDOW - 2 * _MARGIN))
    for index in range(count):
        start, end = index * pieces // count, (index + 1) * pieces // count
        yield Window(range(max(start - _MARGIN, 0), min(end + _MARGIN, pieces)), range(start, end))


class Encoder(nn.Module):
    def __init__(self, folder: Path, layers: int) -> None:
        super().__init__()
        # The later layers are left out on purpose, which transformers would report at length.
        logging.set_verbosity_error()  # type: ignore[no-untyped-call]
        logging.disable_progress_bar()  # type: ignore[no-untyped-call]
        self.bert = LayoutLMModel.from_pretrained(folder, num_hidden_layers=layers)
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self.requires_grad_(False).eval()

    def forward(self, pages: Sequence[tuple[list[str], Tensor]]) -> list[Tensor]:
        """For each page's tokens and boxes, the mean vector of each token's word pieces."""
        device = self.bert.device
        sums, counts, work = [], [], []
        for number, (tokens, boxes) in enumerate(pages):
            pieces = self.tokenizer.encode(tokens, is_pretokenized=True, add_special_tokens=False)
            ids = torch.tensor(pieces.ids, dtype=torch.long)
            owners = torch.tensor(pieces.word_ids, dtype=torch.long)
            corners = (boxes[owners] * 900 + 50).long().clamp(0, 1000)
            sums.append(torch.zeros(len(tokens), BERT_WIDTH, device=device))
            counts.append(owners.bincount(minlength=len(tokens)).clamp(min=1).to(device))
            for seen, kept in windows(len(ids)):
                inside = slice(kept.start - seen.start, kept.stop - seen.start)
                span = slice(seen.start, seen.stop)
                work.append((number, ids[span], corners[span], owners[span][inside], inside))
        for group in groups([len(ids) for _, ids, *_ in work], device):
            hidden = self._run([work[i][1] for i in group], [work[i][2] for i in group])
            for vectors, index in zip(hidden, group, strict=True):
                number, _, _, owners, inside = work[index]
                sums[number].index_add_(0, owners.to(device), vectors[inside])
        return [total / count[:, None] for total, count in zip(sums, counts, strict=True)]

    def _run(self, ids: list[Tensor], corners: list[Tensor]) -> Tensor:
        first, last = (torch.tensor([self.tokenizer.token_to_id(t)]) for t in ("[CLS]", "[SEP]"))
        origin, end = torch.full((1, 4), 0), torch.full((1, 4), 1000)
        rows = [torch.cat([first, row, last]) for row in ids]
        inputs = {
            "input_ids": rows,
            "bbox": [torch.cat([origin, row, end]) for row in corners],
            "attention_mask": [torch.ones_like(row) for row in rows],
        }
        padded = {
            name: pad_sequence(rows, batch_first=True).to(self.bert.device)
            for name, rows in inputs.items()
        }
        hidden: Tensor = self.bert(**padded).last_hidden_state
        return hidden[:, 1:]
