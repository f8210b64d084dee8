"""How a document writes its numbers and dates, from its whole text."""

import re
from collections import Counter
from collections.abc import Hashable, Iterable
from functools import lru_cache
from typing import TypeVar

from tiltgrid.extraction.values import countries, currencies, dates, locales
from tiltgrid.extraction.values.style import Conventions

__all__ = ["Conventions", "infer"]

_Vote = TypeVar("_Vote", bound=Hashable)

_CENTS = re.compile(
    r"(?<![\d.,:/])(?:\d{1,3}(?:[.,']\d{3})+|\d+)([.,])(?:\d\d|-)(?![.,:/-]?\d| ?%)"
)
_THOUSANDS = re.compile(r"(?<![\d.,])[1-9]\d{0,2}(?:[.,]\d{3})+(?![.,/-]?\d)")
_MAJORITY = 0.75


@lru_cache(maxsize=64)
def infer(text: str, seller_text: str = "") -> Conventions:
    """`seller_text` is the seller's address, tax number and IBAN, which weigh most."""
    contenders = countries.contenders(text, seller_text)
    country = contenders[0] if len(contenders) == 1 else None
    votes = dates.order_votes(text)
    if votes:
        day_first = _majority(votes)
    else:
        orders = {_day_first(one) for one in contenders if locales.date_order(one)}
        day_first = orders.pop() if len(orders) == 1 else None
    # Dollars with the month first, and no Canadian tax, province or postcode to set against them.
    if day_first is False and "$" in text and set(contenders) in (set(), {"US", "CA"}):
        country = "US"
    return Conventions(_decimal_mark(text, country), day_first, country)


def _majority(votes: Iterable[_Vote]) -> _Vote | None:
    """A few stray votes are OCR's; more mean that the page uses both forms."""
    counts = Counter(votes)
    leaders = [vote for vote, count in counts.items() if count >= _MAJORITY * counts.total()]
    return leaders[0] if leaders else None


def _day_first(country: str) -> bool | None:
    data = locales.table("dates")
    if country in data["mixed_order"]:
        return None
    if country in data["day_before_month"]:
        return True
    return {"d": True, "m": False}.get(locales.date_order(country) or "")


def _decimal_mark(text: str, country: str | None) -> str | None:
    marks = _CENTS.findall(text)
    thousands = _THOUSANDS.findall(text)
    codes = {code for _, codes in currencies.printed(text, country) for code in codes}
    if thousands and any(currencies.decimals(code) == 3 for code in codes):
        return _majority(figure[-4] for figure in thousands)
    if len(thousands) <= 2 * len(marks):
        return _majority(marks)
    # Round figures such as "75,000" and "37.000" with hardly a cent among them are thousands.
    round_figures = sum(figure.endswith("00") for figure in thousands)
    own = currencies.of_country(country)
    return "" if round_figures > 1 and not (own and currencies.decimals(own) == 3) else None
