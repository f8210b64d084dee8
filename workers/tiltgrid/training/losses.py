"""How wrong the network is on a batch."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional as F

from tiltgrid.document.fields import HEADER_FIELDS, Kind
from tiltgrid.models.batching import bucketed
from tiltgrid.models.bertgrid.tensors import CLASSES, COLUMN, HEADER_CLASSES, PAGE_TYPES
from tiltgrid.training.examples import Example
from tiltgrid.training.targets import NO, ONE_OF, UNKNOWN, YES

_ABSENT = -1e4
# Classes that cover many tokens count less for each, so that no field drowns the others.
_SPREAD = {"line_items.description": 0.25, "in_row": 0.05, "row_start": 0.2, "value_start": 0.5}
_SPREAD |= {name: 0.3 for name, kind in HEADER_FIELDS.items() if kind is Kind.TEXT}
_SPREAD |= {"seller_name": 0.8, "buyer_name": 0.6, "iban": 0.4}
_WEIGHTS = torch.tensor([_SPREAD.get(name, 1.0) for name in CLASSES])


def page_losses(token_scores: Tensor, page_scores: Tensor, examples: Sequence[Example]) -> Tensor:
    """One loss a page."""
    device = token_scores.device
    classes = [torch.from_numpy(example.targets.classes) for example in examples]
    labels = bucketed(classes, UNKNOWN).to(device)
    edges = [torch.from_numpy(example.targets.row_edges) for example in examples]
    logits = token_scores[..., : len(CLASSES)]

    boxes = F.huber_loss(
        token_scores[..., len(CLASSES) :],
        bucketed(edges).to(device),
        reduction="none",
    )
    in_row = labels[..., COLUMN["in_row"]] == YES
    return (
        _segmentation(logits, labels)
        + _ranking(logits[..., : len(HEADER_CLASSES)], labels[..., : len(HEADER_CLASSES)])
        + 0.1 * (boxes.sum(-1) * in_row).sum(1)
        + _page_classes(page_scores, examples)
    )


def _segmentation(logits: Tensor, labels: Tensor) -> Tensor:
    """Classes are independent, as one figure is often both the total and the amount due."""
    each = F.softplus(logits) * (labels == NO) + F.softplus(-logits) * (labels == YES)
    undecided = labels == ONE_OF
    likeliest = logits.where(undecided, _ABSENT).amax(1)
    losses = each.sum(1) + F.softplus(-likeliest) * undecided.any(1)
    return losses @ _WEIGHTS.to(losses.device)


def _ranking(logits: Tensor, labels: Tensor) -> Tensor:
    """A header field's own tokens should outrank all others on the page."""
    right = labels > NO
    everything = logits.where(labels != UNKNOWN, _ABSENT).logsumexp(1)
    return ((everything - logits.where(right, _ABSENT).logsumexp(1)) * right.any(1)).sum(1)


def _page_classes(scores: Tensor, examples: Sequence[Example]) -> Tensor:
    first = scores.new_tensor([example.is_first for example in examples])
    # Later pages often do not show what kind of document they belong to.
    types = [PAGE_TYPES.index(e.type) if e.type and e.is_first else -1 for e in examples]
    wrong_type = F.cross_entropy(
        scores[:, :-1], torch.tensor(types, device=scores.device), ignore_index=-1, reduction="none"
    )
    return 2 * wrong_type + F.binary_cross_entropy_with_logits(
        scores[:, -1], first, reduction="none"
    )
