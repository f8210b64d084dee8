"""A language's and a country's phrases, from the files in `data/`.

An entry is a list of choices parted by `|`, the commoner first. In a choice, `{@key}` is another
entry, `{~name}` a Faker provider, `{=##}` a pattern of `Dice.pattern`, `{*word}` open vocabulary,
and `{name}` a value of the bill. `>` parts a caption from its value.
"""

import re
import tomllib
from collections import ChainMap
from functools import cache
from importlib.resources import files
from typing import Any

from babel.dates import get_month_names
from faker import Faker

from tiltgrid.training.synth.content.vocabulary import common_word, proper_name, words_of
from tiltgrid.training.synth.dice import Dice

Entries = dict[str, tuple[str, ...]]

_GENERATED = re.compile(r"\{([@~=*])([^{}]+)\}")
_CAPTIONS = ("title_invoice", "seller", "buyer", "total", "col_description", "bank", "tax_id")
_PROSE = ("note", "pay_note", "small_print", "intro_invoice", "service_words", "till_note")
LANGUAGES = {"en": 40, "de": 25, "fr": 8, "es": 7, "pl": 5, "pt": 5, "nl": 5, "it": 5}
# The share of documents that are till slips in a language of `tills.toml`.
_FOREIGN_TILLS = 0.035


def _read(name: str) -> dict[str, Any]:
    path = files("tiltgrid.training.synth") / "data" / f"{name}.toml"
    return tomllib.loads(path.read_text(encoding="utf-8"))


def _choices(table: dict[str, str]) -> Entries:
    return {key: tuple(entry.split("|")) for key, entry in table.items()}


@cache
def till_languages() -> dict[str, Entries]:
    tables = _read("tills")
    shared = tables.pop("all")
    return {language: _choices(shared | table) for language, table in tables.items()}


@cache
def entries(name: str) -> Entries:
    return till_languages().get(name) or _choices(_read(name))


@cache
def _calendar(language: str) -> Entries:
    return {"month_name": tuple(get_month_names("wide", "stand-alone", language).values())}


@cache
def countries() -> dict[str, Entries]:
    return {code: _choices(table) for code, table in _read("countries").items()}


@cache
def open_forms() -> dict[str, tuple[float, tuple[str, ...]]]:
    """For each entry of `open.toml`, how often it is used and its choices."""
    tables = _read("open").items()
    return {k: (float(share), forms) for share, t in tables for k, forms in _choices(t).items()}


@cache
def _known(language: str, keys: tuple[str, ...]) -> tuple[str, ...]:
    return words_of(phrase for key in keys for phrase in entries(language).get(key, ()))


@cache
def _faker(locale: str) -> Faker:
    return Faker(locale, use_weighting=False)


class Phrasebook:
    def __init__(self, dice: Dice, language: str, country: str) -> None:
        self.dice, self.language, self.country = dice, language, country
        own, spoken = countries()[country], entries(language)
        # A seller who writes in a foreign language uses its captions, not those of home.
        first = (own, spoken) if own["language"] == (language,) else (spoken, own)
        self.entries = ChainMap(*first, _calendar(language), entries("common"), entries("en"))
        self._faker = _faker(own["locale"][0])
        self._faker.seed_instance(dice.getrandbits(32))

    def __contains__(self, key: str) -> bool:
        return key in self.entries

    def __getitem__(self, key: str) -> str:
        return self.expand(self.opened(key) or self.dice.favour(self.entries[key]))

    def opened(self, key: str) -> str | None:
        """Now and then an open form, if the entry has any."""
        share, forms = open_forms().get(key, (0, ()))
        return self.dice.favour(forms) if forms and self.dice.chance(share) else None

    def get(self, key: str) -> str | None:
        return self[key] if key in self.entries else None

    def share(self, key: str) -> bool:
        """True as often as the entry says."""
        return self.dice.chance(float(self[key]))

    def expand(self, phrase: str) -> str:
        """With everything filled in but the bill's values."""
        return _GENERATED.sub(self._generate, phrase) if "{" in phrase else phrase

    def _generate(self, match: re.Match[str]) -> str:
        kind, name = match.groups()
        if kind == "@":
            return self[name]
        if kind == "=":
            return self.dice.pattern(name)
        if kind == "*":
            made = self._words(name.lower())
        else:
            made = " ".join(str(getattr(self._faker, name.lower())()).split())
        return made[:1].upper() + made[1:] if name[0].isupper() else made

    def _words(self, kind: str) -> str:
        dice, language = self.dice, self.language
        match kind:
            case "word":
                return common_word(dice, language)
            case "name":
                return proper_name(dice, language)
            case "known":
                return dice.choice(_known(language, _PROSE))
            case "caption":
                return dice.choice(_known(language, _CAPTIONS))
            case "prose":
                count = dice.randint(3, 8)
                return " ".join(self._words(dice.one("word", "known")) for _ in range(count))
        raise ValueError(f"a phrase names the unknown vocabulary {kind!r}")


def choose_phrasebook(dice: Dice) -> Phrasebook:
    foreign = dice.chance(_FOREIGN_TILLS)
    language = dice.choice(list(till_languages())) if foreign else dice.weighted(LANGUAGES)
    abroad = language == "en" and dice.chance(0.14)
    weights = {
        code: float(country["weight"][0])
        for code, country in countries().items()
        if abroad != (country["language"] == (language,))
    }
    return Phrasebook(dice, language, dice.weighted(weights))
