"""The frozen BERT: LayoutLM's first layers, giving one vector a token."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from transformers import AttentionInterface, LayoutLMModel
from transformers.utils import logging

from tiltgrid.models.attention import attend
from tiltgrid.models.batching import bucketed, groups
from tiltgrid.models.bertgrid.tensors import BERT_WIDTH
from tiltgrid.models.windows import windows

_WINDOW = 510  # BERT's 512 positions, less [CLS] and [SEP]
_MARGIN = 32


class Passage(NamedTuple):
    """A window's pieces and their corners, and the tokens that own the `kept` ones."""

    ids: Tensor
    corners: Tensor
    kept: slice
    owners: Tensor


def _attention(
    _: nn.Module, query: Tensor, key: Tensor, value: Tensor, bias: Tensor, scaling: float, **__: Any
) -> tuple[Tensor, None]:
    return attend(query * scaling, key, value, bias).transpose(1, 2), None


AttentionInterface.register("tiltgrid", _attention)


class Encoder(nn.Module):
    def __init__(self, folder: Path, layers: int, adapters: Path | None = None) -> None:
        super().__init__()
        # The later layers are left out on purpose, which transformers would report at length.
        logging.set_verbosity_error()  # type: ignore[no-untyped-call]
        logging.disable_progress_bar()  # type: ignore[no-untyped-call]
        self.bert = LayoutLMModel.from_pretrained(
            folder, num_hidden_layers=layers, attn_implementation="tiltgrid"
        )
        if adapters:
            from peft import PeftModel

            # Merged into the weights, they cost nothing on a page.
            self.bert = PeftModel.from_pretrained(self.bert, adapters).merge_and_unload()
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self.requires_grad_(False).eval()

    def forward(self, pages: Sequence[tuple[list[str], Tensor]]) -> list[Tensor]:
        """For each page's tokens and boxes, the mean vector of each token's word pieces."""
        device = self.bert.device
        sums = [torch.zeros(len(tokens), BERT_WIDTH, device=device) for tokens, _ in pages]
        counts = [torch.zeros(len(tokens), 1, device=device) for tokens, _ in pages]
        work = [(n, passage) for n, page in enumerate(pages) for passage in self.passages(*page)]
        for group in groups([len(passage.ids) for _, passage in work], device):
            hidden = self.hidden([work[index][1] for index in group])
            for vectors, index in zip(hidden, group, strict=True):
                number, passage = work[index]
                owners = passage.owners.to(device)
                sums[number].index_add_(0, owners, vectors[passage.kept].float())
                counts[number].index_add_(0, owners, torch.ones(len(owners), 1, device=device))
        return [total / count.clamp(min=1) for total, count in zip(sums, counts, strict=True)]

    def passages(self, tokens: list[str], boxes: Tensor) -> Iterator[Passage]:
        pieces = self.tokenizer.encode(tokens, is_pretokenized=True, add_special_tokens=False)
        ids = torch.tensor(pieces.ids, dtype=torch.long)
        owners = torch.tensor(pieces.word_ids, dtype=torch.long)
        corners = (boxes[owners] * 900 + 50).long().clamp(0, 1000)
        for seen, kept in windows(len(ids), _WINDOW, _MARGIN):
            inside = slice(kept.start - seen.start, kept.stop - seen.start)
            span = slice(seen.start, seen.stop)
            yield Passage(ids[span], corners[span], inside, owners[span][inside])

    def hidden(self, passages: Sequence[Passage]) -> Tensor:
        """[passages, pieces, BERT_WIDTH], padded."""
        first, last = (torch.tensor([self.tokenizer.token_to_id(t)]) for t in ("[CLS]", "[SEP]"))
        origin, end = torch.full((1, 4), 0), torch.full((1, 4), 1000)
        rows = [torch.cat([first, passage.ids, last]) for passage in passages]
        inputs = {
            "input_ids": rows,
            "bbox": [torch.cat([origin, passage.corners, end]) for passage in passages],
            "attention_mask": [torch.ones_like(row) for row in rows],
        }
        padded = {name: bucketed(rows).to(self.bert.device) for name, rows in inputs.items()}
        hidden: Tensor = self.bert(**padded).last_hidden_state
        return hidden[:, 1:]
