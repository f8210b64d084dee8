"""Printed numbers."""

import re
import unicodedata
from decimal import Decimal
from functools import lru_cache

from tiltgrid.extraction.values import currencies, locales
from tiltgrid.extraction.values.style import UNSETTLED, Conventions

_SAME = str.maketrans(dict.fromkeys("−–—‐‑‒", "-") | dict.fromkeys("’‘′`´ʼ", "'"))
# A mark after a letter ends an abbreviation ("Rs.50"); it is not a leading decimal point.
_FIGURE = re.compile(r"(?:(?<![\w.,])[.,])?[0-9]+(?:(?: ?[.,'] ?| )[0-9]+)*")
_SIGN_AS_MARK = re.compile(r"(?<![\d.,])(\d+)[€$](\d\d)(?![\d.,])")
_LETTER_FOR_ZERO = re.compile(
    r"(?<=\d[.,])[Oo](?=[\dOo])[Oo]*|(?<=\d)[Oo]+(?=[.,]?\d)|\bO(?=[.,]\d)"
)
_LAST_ZERO = re.compile(r"(?<=\d[.,]\d)[Oo]{1,2}\b")
_SPACE_AT_MARK = re.compile(r" ?([.,']) ?")
_TIME_OR_DATE = re.compile(r"\d[:/]\d|\d-\d+-\d")
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:[., ']\d{3})+|[1-9]\d?(?:[.,]\d\d)+[.,]\d{3}")
_LAST_MARK = re.compile(r"(.*)([.,])([\d ]+)")
_MINUS_BEFORE = re.compile(r"(?<!-)- ?(?:[^\W\d]{1,3}\.?)?[^\w\s-]? ?$")
_MINUS_AFTER = re.compile(r" ?(?:[^\w\s.,%-]|[A-Z]{2,3}|%)? ?(?:-(?![-\d])|(?i:CR)\b)")
_NO_CENTS = re.compile(r" ?[.,:/] ?[-=]")
_LONGEST = 24


@lru_cache(maxsize=1 << 16)
def readings(text: str, conventions: Conventions = UNSETTLED) -> tuple[Decimal, ...]:
    """The values that one printed number can have, likeliest first."""
    text = " ".join(
        unicodedata.normalize(
            "NFKC", text.translate(_SAME).replace("²", "").replace("³", "")
        ).split()
    )
    text = _SIGN_AS_MARK.sub(r"\1,\2", text)
    for mistaken in (_LETTER_FOR_ZERO, _LAST_ZERO):
        text = mistaken.sub(lambda zeros: "0" * len(zeros[0]), text)
    figures = list(_FIGURE.finditer(text))
    if not figures or _TIME_OR_DATE.search(text):
        return ()
    # Of "12,50 A1" or "19% 3,20" the amount is meant.
    figure = max(figures, key=lambda found: "." in found[0] or "," in found[0])
    if len(figure[0]) > _LONGEST:
        return ()
    before, after = text[: figure.start()], text[figure.end() :]
    whole = bool(_NO_CENTS.match(after))
    digits = _SPACE_AT_MARK.sub(r"\1", figure[0])
    values = (
        [_digits(digits)]
        if whole and _GROUPED.fullmatch(digits)
        else _unsigned(digits, conventions)
    )
    negative = (
        _MINUS_BEFORE.search(before)
        or (not whole and _MINUS_AFTER.match(after))
        or (before.count("(") > before.count(")") and ")" in after and "%" not in after)
    )
    return tuple(-Decimal(value) if negative else Decimal(value) for value in values)


def _digits(figure: str) -> str:
    return "".join(filter(str.isdigit, figure))


def _unsigned(figure: str, conventions: Conventions) -> list[str]:
    split = _LAST_MARK.fullmatch(figure)
    if not split:
        return _without_mark(figure)
    whole, mark, last = split.groups()
    if " " in last:
        if _GROUPED.fullmatch(figure):
            return [_digits(figure)]
        # "12,5 0" is split by OCR, while "12,50 1" ends in a tax class.
        head, _, tail = last.partition(" ")
        last = head if len(head) > 1 else head + _digits(tail)
    as_fraction, as_groups = f"{_digits(whole) or 0}.{last}", _digits(whole) + last
    if not ("." in whole or "," in whole):
        if len(last) != 3 or not _GROUPED.fullmatch(whole + mark + last) or not whole.isdigit():
            return [as_fraction]
        return _bare(as_groups, as_fraction, mark, conventions)
    if len(last) == 3 and _GROUPED.fullmatch(whole + mark + last):
        # "1,234.500" has three decimals, unless there are none and OCR mixed up the marks.
        grouping = mark in whole or _decimals(conventions) == 0
        return [as_groups if grouping else as_fraction]
    return [as_fraction] if _GROUPED.fullmatch(whole) else []


def _without_mark(figure: str) -> list[str]:
    if figure.isdigit() or _GROUPED.fullmatch(figure):
        return [_digits(figure)]
    # OCR lost a faint decimal mark, or put a space among the digits.
    whole, last = re.split(r"[ '](?=\d+$)", figure)
    return [f"{_digits(whole)}.{last}"] * (len(last) == 2) + [_digits(figure)]


def _decimals(conventions: Conventions) -> int | None:
    """How many decimals amounts have, where the page itself shows no decimal mark."""
    if conventions.decimal_mark is not None:
        return None if conventions.decimal_mark else 0
    code = currencies.of_country(conventions.country)
    return currencies.decimals(code) if code else None


def _bare(as_groups: str, as_fraction: str, mark: str, conventions: Conventions) -> list[str]:
    """One mark before three digits, as in "1.234"."""
    if conventions.decimal_mark:
        return [as_fraction if mark == conventions.decimal_mark else as_groups]
    decimals = _decimals(conventions)
    if decimals == 0:
        return [as_groups]
    if decimals == 3 or mark == locales.decimal_mark(conventions.country):
        return [as_fraction, as_groups]
    return [as_groups, as_fraction]
