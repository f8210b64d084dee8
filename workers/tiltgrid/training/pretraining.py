"""Masked-language training of BERT on unlabelled pages. What it learns is kept as adapters."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random

import torch
from peft import LoraConfig, get_peft_model
from torch import Tensor, nn
from torch.nn import functional as F

from tiltgrid.models.batching import groups
from tiltgrid.models.bertgrid.encoder import Encoder, Passage
from tiltgrid.models.bertgrid.tensors import BERT_WIDTH, PageInput, unpack_text
from tiltgrid.models.precision import best_device, mixed
from tiltgrid.models.weights import ADAPTERS, BASE_MODEL, ModelConfig, base_model_folder
from tiltgrid.training.checkpoint import Checkpoint
from tiltgrid.training.recipe import rate_share

_PASSAGES_A_STEP = 4
_MASKED = 0.15
_RATE = 1e-3
_RANK = 16


class _Guesser(nn.Module):
    """Scores each word piece. The base model comes without such a head, and it is not kept."""

    def __init__(self, pieces: int) -> None:
        super().__init__()
        self.transform = nn.Sequential(
            nn.Linear(BERT_WIDTH, BERT_WIDTH), nn.GELU(), nn.LayerNorm(BERT_WIDTH)
        )
        self.bias = nn.Parameter(torch.zeros(pieces))

    def forward(self, hidden: Tensor, embeddings: Tensor) -> Tensor:
        return F.linear(self.transform(hidden), embeddings, self.bias)


class Pretrainer:
    def __init__(self, pages: Sequence[PageInput], out: Path, *, steps: int, seed: int) -> None:
        self._out, self._steps, self._seed, self._device = out, steps, seed, best_device()
        self._encoder = Encoder(base_model_folder(), ModelConfig().encoder_layers)
        self._passages = [
            passage
            for page in pages
            for passage in self._encoder.passages(unpack_text(page.text), torch.tensor(page.boxes))
            if len(passage.ids)
        ]
        self._mask = self._encoder.tokenizer.get_vocab()["[MASK]"]
        torch.manual_seed(seed)
        lora = LoraConfig(r=_RANK, lora_alpha=_RANK, target_modules=r"encoder.*(query|value|dense)")
        self._adapted = get_peft_model(self._encoder.bert, lora).to(self._device)
        lora.base_model_name_or_path = BASE_MODEL  # not the folder where it happens to lie
        self._embeddings = self._encoder.bert.embeddings.word_embeddings.weight
        self._guesser = _Guesser(len(self._embeddings)).to(self._device)
        learnt = nn.ParameterList(
            p for p in (*self._adapted.parameters(), *self._guesser.parameters()) if p.requires_grad
        )
        self._optimiser = torch.optim.AdamW(learnt, _RATE)
        recipe = {"steps": steps, "seed": seed, "pages": len(pages)}
        self._checkpoint = Checkpoint(out, recipe, [learnt, self._optimiser])
        self.step = self._checkpoint.resume()

    def run(self) -> Iterator[float]:
        """Yields the loss of each step."""
        while self.step < self._steps:
            loss = self._learn()
            self.step += 1
            if self._checkpoint.is_due or self.step == self._steps:
                self._adapted.save_pretrained(
                    str(self._out / ADAPTERS), save_embedding_layers=False
                )
                self._checkpoint.save(self.step)
            yield loss

    def _learn(self) -> float:
        random = Random(f"{self._seed} {self.step}")
        torch.manual_seed(random.getrandbits(63))
        drawn = random.choices(self._passages, k=_PASSAGES_A_STEP)
        total = 0.0
        for group in groups([len(passage.ids) for passage in drawn], self._device):
            with mixed(self._device):
                loss = self._loss([drawn[index] for index in group]) * len(group) / len(drawn)
            torch.autograd.backward(loss)
            total += loss.item()
        self._optimiser.param_groups[0]["lr"] = _RATE * rate_share(self.step, self._steps)
        self._optimiser.step()
        self._optimiser.zero_grad()
        return total

    def _loss(self, passages: Sequence[Passage]) -> Tensor:
        places = [torch.randperm(len(p.ids))[: int(_MASKED * len(p.ids)) + 1] for p in passages]
        pairs = list(zip(passages, places, strict=True))
        hidden = self._encoder.hidden([self._masked(*pair) for pair in pairs])
        asked = torch.cat([row[own] for row, own in zip(hidden, places, strict=True)])
        answers = torch.cat([passage.ids[own] for passage, own in pairs]).to(self._device)
        return F.cross_entropy(self._guesser(asked, self._embeddings), answers)

    def _masked(self, passage: Passage, places: Tensor) -> Passage:
        """As for BERT, a tenth become another piece and a tenth stay. Their boxes are kept."""
        chance = torch.rand(len(places))
        others = torch.randint(len(self._embeddings), (len(places),))
        shown = others.where(chance < 0.1, passage.ids[places])
        shown[chance > 0.2] = self._mask
        return passage._replace(ids=passage.ids.index_put((places,), shown))
