"""The paper, type and habits of one document."""

from tiltgrid.training.synth.blocks import Block, Font, paragraph
from tiltgrid.training.synth.dice import Dice
from tiltgrid.training.synth.text import Text, tagged


class Style:
    def __init__(self, dice: Dice) -> None:
        self.paper = dice.weighted({(612, 792): 9, (595, 842): 8, (792, 612): 2, (842, 595): 1})
        self.margin = dice.uniform(20, 60)
        self.width = self.paper[0] - 2 * self.margin
        family = dice.weighted({"Helvetica": 14, "Times": 4, "Courier": 2})
        size = dice.triangular(6.5, 11.5, 8.6) * (0.9 if family == "Courier" else 1)
        self.font = Font(family, size, dice.triangular(1.1, 1.8, 1.3), dice.uniform(0.95, 1.1))
        self.small = self.font.times(dice.uniform(0.7, 0.9))
        self.strong = self.font.bold(dice.chance(0.85))
        heavy = dice.weighted({"caption": 5, "value": 2, "neither": 3})
        self.caption_font = self.font.bold(heavy == "caption")
        self.value_font = self.font.bold(heavy == "value")
        self.gap = size * dice.triangular(0.6, 3.5, 1.5)
        self.colon = dice.weighted({":": 12, "": 8, " :": 1})
        self._case = dice.weighted({"title": 7, "upper": 2, "sentence": 2})
        self.ticks = dice.weighted(
            {("[X]", "[ ]"): 8, ("[x]", "[ ]"): 3, ("(X)", "( )"): 2, ("X", "__"): 1, ("☒", "☐"): 2}
        )

    def cased(self, caption: str) -> str:
        if self._case == "sentence":
            first, *rest = caption.split(" ")
            return " ".join([first, *(word if word.isupper() else word.lower() for word in rest)])
        return caption.upper() if self._case == "upper" else caption

    def caption(self, words: str, width: float = 1e6, *, colon: bool = True) -> Block:
        return paragraph(tagged(self.cased(words) + self.colon * colon), self.caption_font, width)

    def value(self, text: Text, width: float = 1e6) -> Block:
        """An empty value still takes a line."""
        font = self.value_font
        return paragraph(text, font, width) or Block(0, font.size * font.leading)

    def heading(self, words: str) -> Block:
        return paragraph(tagged(self.cased(words)), self.strong)
