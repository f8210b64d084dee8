"""Words without end, so that a network cannot learn a field by its word list."""

import re
from collections.abc import Iterable
from functools import cache
from importlib import import_module
from importlib.util import find_spec

from tiltgrid.training.synth.dice import Dice

_WORD = re.compile(r"[^\W\d_]{2,16}")
_LOCALES = {
    "en": "en_US en_GB en_IN en_IE",
    "de": "de_DE de_AT",
    "fr": "fr_FR fr_CH",
    "es": "es_ES es_MX",
    "pl": "pl_PL",
    "pt": "pt_PT pt_BR",
    "nl": "nl_NL nl_BE",
    "it": "it_IT",
    "": "la sv_SE da_DK fi_FI id_ID no_NO",
}
_TILL_LOCALES = {"sv": "sv_SE", "da": "da_DK", "nb": "no_NO", "fi": "fi_FI", "et": "et_EE"}
_TILL_LOCALES |= {"lt": "lt_LT", "lv": "lv_LV", "cs": "cs_CZ", "hu": "hu_HU", "hr": "hr_HR"}
_LISTS = {
    "lorem": ("word_list",),
    "job": ("jobs",),
    "person": ("last_names", "first_names_female", "first_names_male"),
    "address": ("cities",),
}
_ONSETS = [*"bcdfghjklmnprstvwz", "br", "ch", "st", "tr", "sh", "kl", "qu", "gr", "ph", ""]
_VOWELS = [*"aaeeiioouy", "ai", "ou", "ee", "ia"]
_CODAS = [*"nrslmtxk", "ng", "rt", *[""] * 9]


def words_of(phrases: Iterable[str]) -> tuple[str, ...]:
    """With their repeats, and without the slots."""
    return tuple(_WORD.findall(re.sub(r"\{[^{}]*\}", " ", " ".join(phrases))))


@cache
def _listed(language: str, *providers: str) -> tuple[str, ...]:
    found: set[str] = set()
    for provider in providers:
        for locale in (_LOCALES | _TILL_LOCALES)[language].split():
            if find_spec(path := f"faker.providers.{provider}.{locale}"):
                lists = vars(import_module(path).Provider)
                for name in _LISTS[provider]:
                    if isinstance(lists.get(name), tuple | list | dict):
                        found.update(words_of(lists[name]))
    return tuple(sorted(found))


def invented(dice: Dice) -> str:
    count = dice.one(2, 2, 2, 3, 3, 4)
    syllables = (dice.choice(_ONSETS) + dice.choice(_VOWELS) for _ in range(count))
    return "".join(syllables) + dice.choice(_CODAS)


def common_word(dice: Dice, language: str) -> str:
    """Mostly of the language; else foreign, spliced from two, or invented."""
    source = language if dice.chance(0.8) else dice.choice(list(_LOCALES))
    words = _listed(source, "lorem", "job")
    if not words or dice.chance(0.12):
        return invented(dice)
    word = dice.choice(words)
    if dice.chance(0.2):
        other = dice.choice(words).lower()
        word = word[: dice.randint(3, 7)] + other[-dice.randint(2, 7) :]
    return word if language == "de" else word.lower()


def proper_name(dice: Dice, language: str) -> str:
    """A person's or a place's, from anywhere, or an invented one."""
    names = _listed(dice.one(language, dice.choice(list(_LOCALES))), "person", "address")
    return (dice.choice(names) if names and dice.chance(0.65) else invented(dice)).capitalize()
