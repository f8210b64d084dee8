"""Which pages each training step sees: the same for the same seed, whenever it is run."""

from collections.abc import Sequence
from functools import lru_cache
from random import Random

from tiltgrid.training.examples import Example, generated_examples
from tiltgrid.training.synth import generate

# Training's documents lie far from those of `tiltgrid synth` and its small seeds.
_FIRST_SEED = 10**9
_BATCH = 4
_STEPS_DRAWN_TOGETHER = 4
PAGES_A_STEP = 12

Sellers = Sequence[Sequence[Example]]  # the pages of each seller in one label file


class Mixture:
    def __init__(
        self, labelled: Sequence[Sellers], generated: int, real_share: float, seed: int
    ) -> None:
        """Label files get equal shares, as do the sellers in each, however many pages they have."""
        self._labelled = [sellers for sellers in labelled if sellers]
        self._generated = generated
        self._real_share = 0.0 if not self._labelled else real_share if generated else 1.0
        self._seed = seed
        self._drawn = lru_cache(maxsize=1)(self._draw)
        self._document = lru_cache(maxsize=20_000)(self._generate)

    def batches(self, step: int) -> list[list[Example]]:
        draw, turn = divmod(step, _STEPS_DRAWN_TOGETHER)
        return self._drawn(draw)[turn::_STEPS_DRAWN_TOGETHER]

    def _draw(self, number: int) -> list[list[Example]]:
        """Pages of like size share a batch, which saves padding."""
        random = Random(f"{self._seed} {number}")
        pages = [self._page(random) for _ in range(PAGES_A_STEP * _STEPS_DRAWN_TOGETHER)]
        pages.sort(key=lambda example: len(example.page.lines) + 8 * example.page.lines[-1])
        batches = [pages[start : start + _BATCH] for start in range(0, len(pages), _BATCH)]
        random.shuffle(batches)
        return batches

    def _page(self, random: Random) -> Example:
        if random.random() < self._real_share:
            return random.choice(random.choice(random.choice(self._labelled)))
        return random.choice(self._document(random.randrange(self._generated)))

    def _generate(self, number: int) -> list[Example]:
        return generated_examples(generate(_FIRST_SEED * (self._seed + 1) + number))
