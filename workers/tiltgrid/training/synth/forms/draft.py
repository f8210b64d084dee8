"""A document in the making: which concepts it has used, and what can be asked about it."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from tiltgrid.training.synth.content.phrasebook import Phrasebook, countries
from tiltgrid.training.synth.dice import Dice
from tiltgrid.training.synth.forms.asked import Asked
from tiltgrid.training.synth.forms.catalogue import (
    Concept,
    data,
    groups,
    kinds,
    lowered,
    phrases,
    split,
)
from tiltgrid.training.synth.forms.questions import either, question, worded
from tiltgrid.training.synth.forms.style import Style
from tiltgrid.training.synth.forms.values import Values
from tiltgrid.training.synth.text import Text

_ALTERNATIVES = ("id", "firm", "party", "amount")
_LANGUAGES = {"en": 85, "de": 6, "fr": 4.5, "es": 4.5}


class Entry(NamedTuple):
    caption: str
    value: Text


class Draft:
    def __init__(self, dice: Dice) -> None:
        self.dice, self.language = dice, dice.weighted(_LANGUAGES)
        weights = {
            code: float(country["weight"][0]) * (2 if code == "US" else 1)
            for code, country in countries().items()
            if country["language"] == (self.language,)
        }
        self.book = Phrasebook(dice, self.language, dice.weighted(weights))
        own = {key: split(entry) for key, entry in data("names").items()}
        if dice.chance(0.35):
            dates = phrases("en")["us_dates" if self.book.country == "US" else "world_dates"]
            own |= {"short_dates": dates, "long_dates": dates}
        self.book.entries = self.book.entries.new_child(own)
        self.values, self.style = Values(self.book), Style(dice)
        self.kind = dice.choice(kinds())
        self.asked: list[Asked] = []
        self.printed: list[Concept] = []
        # Near relatives of what is printed, and empty fields.
        self.lacking: list[Concept] = []
        self.blank: list[Asked] = []
        self._terms: set[str] = set()
        self._shorten = dice.one(0, 0.15, 0.4, 0.85)

    def say(self, key: str) -> str:
        return self.dice.favour(phrases(self.language)[key])

    def free(self, concept: Concept) -> bool:
        return self._terms.isdisjoint(concept.terms)

    def claim(self, concept: Concept) -> bool:
        """False if something that could be taken for it is in the document already."""
        if not self.free(concept):
            return False
        self._terms |= concept.terms
        return True

    def reserve(self, terms: Iterable[str]) -> None:
        self._terms.update(terms)

    def pick(self, *forms: str) -> Concept | None:
        """A new concept, mostly of this kind of document; `forms` narrows the choice."""
        dice, topics = self.dice, groups("concepts")
        for attempt in range(12):
            usual = dice.chance(0.88) and attempt < 8
            topic = dice.favour(
                (*self.kind.topics, "general") if usual else dice.shuffled(list(topics))
            )
            fitting = [c for c in topics[topic] if (c.form in forms if forms else c.form != "flag")]
            if self.language != "en" and attempt < 10:
                fitting = [c for c in fitting if self.language in c.foreign]
            if fitting and self.claim(concept := dice.choice(fitting)):
                return concept
        return None

    def caption(self, concept: Concept) -> tuple[str, str]:
        """As printed, and as a question would say it."""
        dice = self.dice
        if self.language in concept.foreign:
            return dice.favour(concept.foreign[self.language]), ""
        full = dice.favour(concept.captions).lstrip("~")
        short = data("abbreviations")
        words = [
            dice.favour(split(short[word]))
            if word in short and dice.chance(0.75 if word == "Number" else self._shorten)
            else word
            for word in full.split()
        ]
        return " ".join(words), lowered(full)

    def ask(self, concept: Concept, name: str | None = None) -> None:
        self.printed.append(concept)
        self.asked.append(self.asking(concept, name))

    def asking(self, concept: Concept, name: str | None = None) -> Asked:
        dice = self.dice
        about = dice.one(lowered(self.kind.noun), dice.choice(self.kind.title.names))
        asked = question(dice, concept, name, about=about)
        # A schema for many senders names alternatives, of which a document has only one.
        if (
            concept.form in _ALTERNATIVES
            and dice.chance(0.07)
            and (other := self.pick(concept.form))
        ):
            names = dice.shuffled([dice.favour(one.names) for one in (concept, other)])
            asked = worded(dice, "ask", n=either(dice, *names))
        return Asked(name=concept.key, type=concept.type, question=asked)

    def choose(self, concept: Concept, answer: str | None, options: Iterable[str] = ()) -> Asked:
        recase: Callable[[str], str] = str.lower if self.dice.chance(0.5) else str
        return Asked(
            name=concept.key,
            type="choice",
            question=question(self.dice, concept),
            options=tuple(map(recase, self.dice.shuffled(list(options or concept.detail)))),
            answer=answer and recase(answer),
        )
