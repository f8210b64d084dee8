"""The character branch's input: hashed spellings, for the words that BERT does not know."""

import re
import unicodedata
from functools import lru_cache
from zlib import crc32

import torch
from torch import Tensor

SLOTS = 20
WORD_SLOT = 1


def hashed_spellings(tokens: list[str], buckets: int) -> Tensor:
    """[T, SLOTS]: each token's shape, its whole spelling and its trigrams, padded with 0."""
    return torch.tensor([_hashes(token, buckets) for token in tokens])


@lru_cache(maxsize=65536)
def _hashes(token: str, buckets: int) -> tuple[int, ...]:
    plain = unicodedata.normalize("NFKD", token.casefold())
    plain = "".join(c for c in plain if not unicodedata.combining(c))
    # Small numbers keep their digits, since quantities and tax rates are told by them.
    if len(plain) > 2:
        plain = re.sub(r"\d", "0", plain.rstrip(".:") or plain)
    shape = "".join(
        "0" if c.isdigit() else "A" if c.isupper() else "a" if c.isalpha() else c for c in token
    )
    shape = re.sub(r"([Aa])\1{2,}", r"\1\1", shape)
    edged = f"<{plain}>"
    trigrams = list(dict.fromkeys(edged[i : i + 3] for i in range(len(plain))))
    if len(trigrams) > SLOTS - 2:  # a compound's meaning lies at both of its ends
        trigrams = trigrams[: SLOTS // 2 - 1] + trigrams[1 - SLOTS // 2 :]
    grams = (f"shape {shape}", f"word {plain}", *trigrams)
    hashes = tuple(crc32(gram.encode()) % (buckets - 1) + 1 for gram in grams)
    return hashes + (0,) * (SLOTS - len(hashes))
