"""A seller's name as a logo or a shop sign shows it."""

from tiltgrid.training.synth.dice import Dice
from tiltgrid.training.synth.text import Text, join


def sign_lines(dice: Dice, name: Text, stacked: float) -> list[Text]:
    """One name on up to three lines; `stacked` is how often it has more than one."""
    words = name.split(" ")
    if len(words) == 1 and 2 < len(name) < 9 and dice.chance(0.05):
        return [join(" ", (name[index : index + 1] for index in range(len(name)))).upper()]
    if len(words) == 1 or not dice.chance(stacked):
        return [name]
    cuts = sorted(dice.sample(range(1, len(words)), min(dice.one(1, 1, 1, 2), len(words) - 1)))
    spans = zip([0, *cuts], [*cuts, len(words)], strict=True)
    return [join(" ", words[start:end]) for start, end in spans]
