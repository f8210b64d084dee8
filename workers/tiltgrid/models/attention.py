"""Attention by the quickest route for its device."""

import torch
from torch import Tensor
from torch.nn import functional as F

HIDDEN = -1e9  # the bias of what is not attended to
_MOST_SCORES = 2**24  # that are held in memory at once


def attend(query: Tensor, key: Tensor, value: Tensor, bias: Tensor) -> Tensor:
    """The query comes scaled, and `bias` is added to the scores."""
    query, key, bias = query.to(value.dtype), key.to(value.dtype), bias.to(value.dtype)
    is_small = query[..., 0].numel() * key.shape[-2] <= _MOST_SCORES
    if value.is_cpu and value.dtype == torch.bfloat16 and is_small:
        # There the fused kernel runs no faster than in 32 bits, and this takes half its time.
        return (query @ key.mT).add_(bias).softmax(-1) @ value
    return F.scaled_dot_product_attention(query, key, value, bias, scale=1.0)


def padding_bias(present: Tensor) -> Tensor:
    """[batch, 1, 1, keys], which hides the keys that are not `present`."""
    return torch.where(present, 0.0, HIDDEN)[:, None, None]
