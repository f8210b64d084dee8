"""Which currency a bill is in."""

import re
from collections import Counter
from collections.abc import Iterator
from datetime import date
from functools import cache, lru_cache

from babel.core import get_global
from babel.numbers import get_territory_currencies

from tiltgrid.extraction.values import locales
from tiltgrid.extraction.values.style import UNSETTLED, Conventions

_TOKEN = re.compile(
    r"(?<![^\W\d_])(?i:u\$s|(?:us|ca|can|cdn|au|nz|hk|sg|nt|mx|[acsr])\$)|\$(?:US|CA)\b"
    r"|[$€£¥₠-₿฿円元원]|[^\W\d_円元원]+"
)
_AMOUNT_AFTER = re.compile(r"[.:)]{0,2} ?-?\d+(?:[.,'’]\d| \d{3})")
_AMOUNT_BEFORE = re.compile(r"(?:\d[.,]\d{2,3}|\d \d{3}|[.,]-) ?$")


@cache
def of_country(country: str | None) -> str | None:
    """The country's legal tender today."""
    tender = get_territory_currencies(country, date.max) if country else []
    return tender[0] if tender else None


@cache
def users(code: str) -> tuple[str, ...]:
    """The countries whose own currency this is."""
    return tuple(c for c in get_global("territory_currencies") if of_country(c) == code)


def decimals(code: str) -> int:
    """How many decimals prices in this currency are printed with."""
    fractions = get_global("currency_fractions")
    return int(fractions.get(code, fractions["DEFAULT"])[0])


@cache
def _marks() -> dict[str, tuple[str, ...]]:
    data = locales.table("currencies")
    codes = {of_country(country) for country in get_global("territory_currencies")}
    marks = {code.lower(): (code,) for code in (*codes, *data["withdrawn"]) if code}
    marks |= {mark: (code,) for mark, code in (data["certain"] | data["beside_amount"]).items()}
    return marks | {mark: tuple(shared) for mark, shared in data["shared"].items()}


def is_currency(token: str) -> bool:
    """Whether the token is a symbol, an ISO code or a local abbreviation."""
    token = token.strip(" .:()[]")
    wordlike = token.upper() in locales.table("currencies")["wordlike"] and not token.isupper()
    return token.lower() in _marks() and not wordlike and token.lower() != "r"


def printed(text: str, country: str | None = None) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Each currency mark in running text, with the currencies it can stand for."""
    data = locales.table("currencies")
    for match in _TOKEN.finditer(text):
        token, mark = match[0], match[0].lower()
        codes = _marks().get(mark)
        if not codes:
            continue
        at_home = of_country(country) in codes
        if not mark.isalpha() or mark in data["certain"] or token in data["familiar"]:
            yield token, codes
        elif token.upper() in data["wordlike"]:
            if at_home and token.isupper():
                yield token, codes
        elif (at_home and len(mark) > 1) or _beside_amount(match):
            yield token, codes


def _beside_amount(match: re.Match[str]) -> bool:
    text, (start, end) = match.string, match.span()
    return bool(
        _AMOUNT_AFTER.match(text, end) or _AMOUNT_BEFORE.search(text, max(start - 8, 0), start)
    )


def is_shared(token: str) -> bool:
    """Whether the mark names a currency only together with a country."""
    return token.lower() in locales.table("currencies")["shared"]


@lru_cache(maxsize=256)
def resolve(
    near_total: str, text: str, conventions: Conventions = UNSETTLED
) -> tuple[str, str] | None:
    """The ISO code and the printed token that it rests on, or None if the page leaves it open."""
    country = conventions.country
    on_page = list(printed(text, country))
    named = {codes[0]: token for token, codes in on_page if not is_shared(token)}

    def settle(token: str, codes: tuple[str, ...]) -> tuple[str, str] | None:
        if not is_shared(token):
            return codes[0], token
        # "All amounts in USD" says what "$" is, whatever the seller's country.
        spelled = [code for code in codes if code in named]
        if len(spelled) == 1:
            return spelled[0], token
        own = [code for code in spelled or codes if code == of_country(country)]
        return (own[0], token) if own else None

    def counts(token: str, codes: tuple[str, ...]) -> bool:
        """Letters that no country explains are a unit or a tax class, except for "kr" and "Rs"."""
        return len(codes) > 2 or not token.isalpha() or settle(token, codes) is not None

    near = [mark for mark in printed(near_total, country) if counts(*mark)]
    if near:
        # In "$ 12.00 USD" the code explains the sign; in "$ 12.00 (€ 11.00)" it does not.
        token, codes = near[0]
        explained = (mark for mark in near if not is_shared(mark[0]) and mark[1][0] in codes)
        return settle(*next(explained, (token, codes)))
    settled = [settle(*mark) for mark in on_page if counts(*mark)]
    ranked = Counter(one and one[0] for one in settled).most_common(2)
    if not ranked or (len(ranked) == 2 and ranked[0][1] == ranked[1][1]):
        return None
    return next((one for one in settled if one and one[0] == ranked[0][0]), None)
