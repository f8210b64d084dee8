"""What CLDR and the data files know about languages and countries, loaded on first use."""

import tomllib
import unicodedata
from functools import cache
from importlib.resources import files
from typing import Any

from babel import Locale
from babel.core import get_global
from babel.localedata import exists


@cache
def table(name: str) -> dict[str, Any]:
    return tomllib.loads((files(__package__) / f"{name}.toml").read_text("utf-8"))


@cache
def of_country(country: str) -> Locale | None:
    """The locale of the country's main language."""
    languages = get_global("territory_languages").get(country, {})
    ranked = sorted(
        languages,
        key=lambda name: (
            languages[name]["official_status"] not in ("official", "de_facto_official"),
            -languages[name]["population_percent"],
        ),
    )
    tags = (f"{name}_{country}" for name in ranked)
    return next((Locale.parse(tag) for tag in tags if exists(tag)), None)


@cache
def date_order(country: str | None) -> str | None:
    """Which of "d", "m" and "y" the country's short dates start with."""
    locale = of_country(country) if country else None
    return locale.date_formats["short"].pattern[0].lower() if locale else None


@cache
def decimal_mark(country: str | None) -> str | None:
    locale = of_country(country) if country else None
    return locale.number_symbols["latn"]["decimal"] if locale else None


@cache
def _folded(character: str) -> str:
    return unicodedata.normalize("NFKD", character)[0].lower()[0]


def fold(text: str) -> str:
    """Lower case without accents, which OCR drops. Every character keeps its position."""
    return text.lower() if text.isascii() else "".join(map(_folded, text))
