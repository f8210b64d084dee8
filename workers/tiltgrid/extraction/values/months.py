"""Month names and their abbreviations."""

from collections import defaultdict
from functools import cache

from babel import Locale

from tiltgrid.extraction.values import locales


@cache
def _by_name() -> dict[str, dict[str, int]]:
    """For each folded name, the month that it is in each language."""
    names: defaultdict[str, dict[str, int]] = defaultdict(dict)
    data = locales.table("dates")
    for tag in data["languages"]:
        locale = Locale.parse(tag)
        for context in ("format", "stand-alone"):
            for width in ("wide", "abbreviated"):
                for month, printed in locale.months[context][width].items():
                    # Catalan prints "de març" and "d’abril".
                    name = locales.fold(printed).replace("’", " ").split()[-1].rstrip(".")
                    if len(name) >= 3 and name.isalpha():
                        names[name].setdefault(locale.language, month)
    for name, month in data["further_months"].items():
        names[name].setdefault("", month)
    return dict(names)


def named(word: str, country: str | None) -> tuple[int, ...]:
    """The months that a folded word can name: "listopad" is not the same in Poland and Croatia."""
    by_language = _by_name().get(word)
    if not by_language:
        return ()
    months = tuple(dict.fromkeys(by_language.values()))
    if len(months) > 1:
        locale = locales.of_country(country) if country else None
        for language in (locale.language if locale else None, "en"):
            if language in by_language:
                return (by_language[language],)
    return months
