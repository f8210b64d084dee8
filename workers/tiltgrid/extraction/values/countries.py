"""Which country a seller is in, by weighing what its bill prints."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache

from babel import Locale
from babel.languages import get_official_languages

from tiltgrid.extraction.values import currencies, identifiers, locales

_VAT = re.compile(r"(?<![A-Z])[A-Z]{2}[ -]?[A-Z]?[ -]?\d(?:[ .-]?[\dA-Z]){6,12}")
_PHONE = re.compile(r"(?:\+ ?|(?<![\d.,/-])\(?00(?=\d\d[ )(-]))\(?(\d{1,3})[\d ()./-]{7,}")
_DOMAIN = re.compile(r"(?:www\.|@|://)[a-z0-9.-]{2,60}\.([a-z]{2})(?![a-z0-9]|\.[a-z])")
_WORD = re.compile(r"[^\W_]+")
# Every country's name in the first languages; in the others only where they are official.
_TRADE_LANGUAGES = ("en", "de", "fr", "es")
_HOME_LANGUAGES = ("it", "nl", "pt", "pl", "sv", "da", "nb", "fi", "cs")
_SELLER_WEIGHT = 4
_CURRENCY_WEIGHT = 2
_ENOUGH = 2
_LEAD = 2


def contenders(text: str, seller_text: str = "") -> tuple[str, ...]:
    """The countries that the evidence leaves open: one if it is settled, none if there is none."""
    scores = _scores(text)
    scores.update(dict.fromkeys(sorted(set(_by_currency(text))), _CURRENCY_WEIGHT))
    of_seller = _scores(seller_text, is_address=True)
    for country, score in of_seller.items():
        scores[country] += (_SELLER_WEIGHT if score > _ENOUGH else _SELLER_WEIGHT // 2) * score
    best = max(scores.values(), default=0)
    if best < _ENOUGH:
        return ()
    # With no word on which address is the seller's, any of them may be.
    addressed = set() if of_seller else set(_by_form("forms", text))
    return tuple(c for c, score in scores.most_common() if score > best - _LEAD or c in addressed)


def is_only(text: str, country: str | None) -> bool:
    """Whether the text has a firm sign of this country, and of no other."""
    return [c for c, score in _scores(text).items() if score > _ENOUGH] == [country]


def _scores(text: str, *, is_address: bool = False) -> Counter[str]:
    """Each kind of sign counts once for a country, however often it is printed."""
    scores: Counter[str] = Counter()
    if not text:
        return scores
    folded = locales.fold(text)
    phrases = _phrases_in(_WORD.findall(folded))
    # Streets are named after countries too, but an address ends with its own.
    ends = (_phrases_in(_WORD.findall(line)[-3:]) for line in folded.splitlines())
    named = set().union(*ends) if is_address else phrases
    signs: tuple[tuple[int, Iterable[str]], ...] = (
        (4, _vat_countries(text)),
        (3, (iban[:2] for iban in filter(identifiers.iban_is_valid, identifiers.ibans(text)))),
        (3, _by_form("forms", text)),
        (2, _by_form("shared_forms", text)),
        (3, _by_phone(text)),
        (2, _by_phrase(_names(), named)),
        (2, _by_phrase(_phrases("words"), phrases)),
        (2, _by_phrase(_phrases("places"), phrases)),
        (2, _by_phrase(_phrases("languages"), phrases)),
        (2, _by_domain(folded)),
    )
    for weight, countries in signs:
        scores.update(dict.fromkeys(sorted(set(countries)), weight))
    return scores


def _phrases_in(words: list[str]) -> set[str]:
    return {" ".join(words[i : i + n]) for n in (1, 2, 3) for i in range(len(words))}


def _vat_countries(text: str) -> Iterator[str]:
    for match in _VAT.finditer(text):
        # The match may run on into the next word.
        ends = [word.end() for word in _WORD.finditer(match[0])]
        if any(identifiers.tax_id_is_valid(match[0][:end]) for end in ends):
            yield identifiers.vat_country(match[0])


@cache
def _forms(section: str) -> list[tuple[re.Pattern[str], list[str]]]:
    forms = locales.table("countries")[section]
    return [(re.compile(form), countries.split()) for countries, form in forms.items()]


def _by_form(section: str, text: str) -> Iterator[str]:
    return (c for form, countries in _forms(section) if form.search(text) for c in countries)


def _by_phone(text: str) -> Iterator[str]:
    codes = locales.table("countries")["calling_codes"]
    for digits in _PHONE.findall(text):
        for length in (1, 2, 3):
            yield from codes.get(digits[:length], "").split()


def _by_domain(folded: str) -> Iterator[str]:
    for domain in _DOMAIN.findall(folded):
        country = "GB" if domain == "uk" else domain.upper()
        generic = domain in locales.table("countries")["generic_domains"]
        if not generic and currencies.of_country(country):
            yield country


def _by_currency(text: str) -> Iterator[str]:
    for token, codes in set(currencies.printed(text)):
        # Sellers everywhere bill in dollars.
        if not currencies.is_shared(token) and codes != ("USD",):
            yield from currencies.users(codes[0])


def _key(phrase: str) -> str:
    return " ".join(_WORD.findall(locales.fold(phrase)))


def _by_phrase(known: dict[str, list[str]], phrases: set[str]) -> Iterator[str]:
    return (country for phrase in phrases & known.keys() for country in known[phrase])


@cache
def _phrases(section: str) -> dict[str, list[str]]:
    lists = locales.table("countries")[section]
    return {_key(p): countries.split() for countries in lists for p in lists[countries].split(",")}


@cache
def _names() -> dict[str, list[str]]:
    data = locales.table("countries")
    names = {
        _key(name): [country]
        for language in _TRADE_LANGUAGES + _HOME_LANGUAGES
        for country, name in Locale(language).territories.items()
        if currencies.of_country(country)
        and (language in _TRADE_LANGUAGES or language in get_official_languages(country))
    }
    names |= {_key(name): [country] for name, country in data["further_names"].items()}
    return {name: names[name] for name in names.keys() - set(data["misleading_names"])}
