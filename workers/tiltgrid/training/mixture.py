"""Which pages each training step sees: the same for the same seed, whenever it is run."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from random import Random
from typing import NamedTuple

from tiltgrid.training.examples import Example, generated_examples
from tiltgrid.training.recipe import PAGES_A_STEP, Recipe
from tiltgrid.training.synth import generate

# Training's documents lie far from those of `tiltgrid synth` and its small seeds.
_SEEDS = 10**9
_BATCH = 4
_STEPS_DRAWN_TOGETHER = 6

Sellers = Sequence[Sequence[Example]]  # the pages of each seller in one label file


class Drawn(NamedTuple):
    example: Example
    with_bert: bool


class Mixture:
    def __init__(self, labelled: Sequence[Sellers], recipe: Recipe) -> None:
        """Label files get equal shares, as do the sellers in each, however many pages they have."""
        self._labelled = [sellers for sellers in labelled if sellers]
        self._recipe = recipe
        self._drawn = lru_cache(maxsize=1)(self._draw)
        self._kept = lru_cache(maxsize=20_000)(_generated)

    def batches(self, step: int) -> list[list[Drawn]]:
        draw, turn = divmod(step, _STEPS_DRAWN_TOGETHER)
        return self._drawn(draw)[turn::_STEPS_DRAWN_TOGETHER]

    def fixed_pages(self) -> Iterator[Example]:
        """The pages that come again and again: the labelled ones and those to be encoded."""
        yield from (page for sellers in self._labelled for pages in sellers for page in pages)
        yield from (page for number in range(self._recipe.encoded) for page in self._kept(number))

    def _draw(self, number: int) -> list[list[Drawn]]:
        """Pages of like size share a batch, which saves padding."""
        random = Random(f"{self._recipe.seed} {number}")
        pages = [self._page(random) for _ in range(PAGES_A_STEP * _STEPS_DRAWN_TOGETHER)]
        pages.sort(key=lambda drawn: _size(drawn.example))
        batches = [pages[start : start + _BATCH] for start in range(0, len(pages), _BATCH)]
        random.shuffle(batches)
        return batches

    def _page(self, random: Random) -> Drawn:
        with_bert = random.random() < self._recipe.bert_share
        if self._labelled and random.random() < self._recipe.real_share:
            pages = random.choice(random.choice(self._labelled))
        elif with_bert:
            pages = self._kept(random.randrange(self._recipe.encoded))
        else:
            pages = _generated(random.randrange(_SEEDS))
        return Drawn(random.choice(pages), with_bert)


def _generated(number: int) -> list[Example]:
    return generated_examples(generate(_SEEDS + number))


def _size(example: Example) -> int:
    return len(example.page.lines) + 10 * int(example.page.lines[-1])
