"""Wordgrid's fixed vectors: skip-gram with negative sampling, on text without its labels."""

from collections.abc import Iterable

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from tiltgrid.models.bertgrid.characters import WORD_SLOT, hashed_spellings
from tiltgrid.models.bertgrid.tensors import PageInput, unpack_text

_PASSES = 4
_LEAST_STEPS = 100
_PAIRS = 4096
_NEGATIVES = 64  # shared by a step's pairs, and weighed as five for each
_WINDOW = 4


def word_vectors(pages: Iterable[PageInput], buckets: int, width: int) -> Tensor:
    """[buckets, width], with zeros for the words that were not met."""
    spellings = (hashed_spellings(unpack_text(page.text), buckets) for page in pages)
    text = torch.cat([page[:, WORD_SLOT] for page in spellings])
    counts = text.bincount(minlength=buckets).float()
    words, contexts = (nn.Embedding(buckets, width, sparse=True) for _ in range(2))
    nn.init.normal_(words.weight, std=0.1)
    nn.init.zeros_(contexts.weight)
    optimiser: torch.optim.Optimizer = torch.optim.SparseAdam(
        [words.weight, contexts.weight], lr=0.03
    )
    for _ in range(max(_PASSES * len(text) // _PAIRS, _LEAST_STEPS)):
        places = torch.randint(len(text), (_PAIRS,))
        steps = torch.randint(1, _WINDOW + 1, (_PAIRS,)) * (2 * torch.randint(2, (_PAIRS,)) - 1)
        word, near = words(text[places]), contexts(text[(places + steps) % len(text)])
        noise = contexts(torch.multinomial(counts**0.75, _NEGATIVES, replacement=True))
        loss = F.softplus(-(word * near).sum(1)).mean() + 5 * F.softplus(word @ noise.T).mean()
        optimiser.zero_grad()
        torch.autograd.backward(loss)
        optimiser.step()
    met = counts > 0
    vectors = words.weight.detach()
    return F.layer_norm(vectors - vectors[met].mean(0), [width]) * met[:, None]
