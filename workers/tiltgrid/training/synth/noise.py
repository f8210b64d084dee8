"""What scanning and OCR do to words and their boxes."""

from math import pi, sin
from unicodedata import normalize

from tiltgrid.training.synth.blocks import Block
from tiltgrid.training.synth.dice import Dice
from tiltgrid.training.synth.sheet import SetWord, phrases
from tiltgrid.training.synth.text import Text, tagged

_ALIKE = "0O 0o 1l 1I Il il 5S 8B ., :; :. ce ao nh uv wu EF GC DO MN tf g9 €E €e $S ßB £E łt x× °o"
_CONFUSIONS = {
    char: [pair.replace(char, "") for pair in _ALIKE.split() if char in pair] for char in _ALIKE
}


class Scanner:
    """One scan's faults: most scans have few, and some have many."""

    def __init__(self, dice: Dice) -> None:
        self.dice = dice
        self.misread = dice.spread(0.004, 0.09)
        self.joined = dice.spread(0.01, 0.25)
        self.lost = dice.spread(0.01, 0.15)
        self.plain_letters = dice.one(0, 0.1, 0.6)
        self.swell = dice.triangular(-0.08, 0.2, 0)
        self.skew, self.curl = dice.gauss(0, 0.003), dice.one(0, 0, dice.gauss(0, 1.5))

    def read(self, page: Block) -> list[SetWord]:
        dice, words = self.dice, []
        for phrase in phrases(page):
            first = phrase[0]
            if len(phrase) == 1 and self._overlooked(first.text):
                continue
            # Display type is read worse than running text.
            misread = self.misread * (4 if first.font.size > 17 else 1)
            # The detector finds whole phrases, so their words share one top and bottom.
            up, down = (first.font.size * dice.gauss(self.swell, 0.04) for _ in range(2))
            for word in self._respaced(phrase):
                x0, x1 = (x + dice.gauss(0, 0.07) * word.font.size for x in (word.x0, word.x1))
                drift = self.skew * (x0 - page.width / 2) + self.curl * sin(pi * x0 / page.width)
                text = self._misread(word.text, misread)
                sure = dice.uniform(0.93, 1) if text is word.text else dice.uniform(0.7, 0.99)
                top, bottom = word.y0 - up + drift, word.y1 + down + drift
                words.append(SetWord(text, x0, top, max(x1, x0 + 1), bottom, word.font, sure))
        return words

    def _overlooked(self, text: Text) -> bool:
        if len(text) > 8 and set(text.chars) < set("-=_*"):
            return self.dice.chance(0.4 if "*" in text.chars else 0.95)
        return len(text) == 1 and self.dice.chance(self.lost)

    def _respaced(self, phrase: list[SetWord]) -> list[SetWord]:
        dice, words = self.dice, list[SetWord]()
        for word in phrase:
            near = words and word.x0 - words[-1].x1 < word.font.width("  ")
            if near and dice.chance(self.joined):
                words[-1] = words[-1]._replace(text=words[-1].text + word.text, x1=word.x1)
            elif len(word.text) > 3 and dice.chance(self.misread / 3):
                marks = [i + 1 for i, char in enumerate(word.text.chars[:-1]) if char in ".,:-/"]
                cut = dice.choice(marks or range(1, len(word.text)))
                x = word.x0 + (word.x1 - word.x0) * cut / len(word.text)
                words.append(word._replace(text=word.text[:cut], x1=x))
                words.append(word._replace(text=word.text[cut:], x0=x + 1))
            else:
                words.append(word)
        return words

    def _misread(self, text: Text, share: float) -> Text:
        dice = self.dice
        if not text.chars.isascii() and dice.chance(self.plain_letters):
            plain = "".join(normalize("NFD", char)[0] for char in text.chars)
            text = Text(plain, text.tags)
        if not dice.chance(share):
            return text
        index = dice.randrange(len(text))
        char = text.chars[index]
        if char in _CONFUSIONS:
            char = dice.choice(_CONFUSIONS[char])
        elif len(text) > 3 and not char.isdigit():
            char = ""
        return text[:index] + tagged(char, *text.tags[index]) + text[index + 1 :]
