"""The one source of chance of a document."""

import string
from collections.abc import Mapping, Sequence
from random import Random
from typing import TypeVar

T = TypeVar("T")

_ALPHABETS = {
    "#": string.digits,
    "%": string.digits[1:],
    "?": string.ascii_uppercase,
    "^": string.digits + "ABCDEF",
    "&": string.digits + string.ascii_letters,
}


class Dice(Random):
    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def one(self, *options: T) -> T:
        return self.choice(options)

    def favour(self, options: Sequence[T]) -> T:
        """Any option, the earlier ones more often."""
        return options[int(len(options) * self.random() ** 1.6)]

    def weighted(self, weights: Mapping[T, float]) -> T:
        return self.choices(list(weights), list(weights.values()))[0]

    def shuffled(self, options: Sequence[T]) -> list[T]:
        return self.sample(options, len(options))

    def spread(self, low: float, high: float) -> float:
        """As likely in each order of magnitude, as prices are."""
        return float(low * (high / low) ** self.random())

    def pattern(self, form: str) -> str:
        """`#` is a digit, `%` not zero, `?` a capital, `^` hexadecimal, `&` a digit or letter."""
        return "".join(self.choice(_ALPHABETS[c]) if c in _ALPHABETS else c for c in form)
