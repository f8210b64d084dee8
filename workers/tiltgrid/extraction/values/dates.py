"""Printed dates."""

import re
from collections.abc import Iterator
from datetime import date
from functools import lru_cache

from tiltgrid.extraction.values import locales, months
from tiltgrid.extraction.values.style import UNSETTLED, Conventions

# OCR glues a time to either end of a date.
_START = r"(?:(?<!\d)(?<!\d[.,/:])|(?<=\d:\d\d))"
_END = r"(?:(?=\d\d?:\d|\d{4}[ap]m)|(?![\d%]|:\d))"
_CENTURY = r"(?:19[7-9]|20[0-6])\d"
_YEAR = rf"(?P<year>{_CENTURY}|\d\d(?![.,/]\d\d?(?![\d:]))){_END}"
_MARK = r" ?[-./,] ?"
_GAP = r"[-./,' ’]{0,3}"
_DAY = r"(?P<day>[0-3]?\d)(?:st|nd|rd|th|er|re|[oe°])?"
_WORD = r"(?P<month>[^\W\d_]{3,14}?)"
_FORMS = tuple(
    map(
        re.compile,
        (
            rf"{_START}(?P<year>{_CENTURY})(?:{_MARK}| ?[年년] ?)(?P<number>[01]?\d)"
            rf"(?:{_MARK}| ?[月월] ?)(?P<day>[0-3]?\d){_END}",
            rf"{_START}(?P<first>\d\d?)(?P<mark>{_MARK})(?P<second>\d\d?)(?P<next>{_MARK}){_YEAR}",
            rf"{_START}(?P<first>\d\d?)(?P<mark>{_MARK}| )(?P<second>\d\d?)(?P<next>[ '’])"
            rf"(?P<year>{_CENTURY}){_END}",
            rf"{_START}{_DAY}{_GAP}(?:(?:day )?of |de ?|d['’])?{_WORD}(?: ?del?)?{_GAP}{_YEAR}",
            rf"{_START}(?P<day>[0-3]?\d){_GAP}{_WORD}{_GAP}{_YEAR}",
            rf"(?:(?<![^\W\d_])|(?<=date)){_WORD}{_GAP}{_DAY}"
            rf"(?![.,]\d\d(?!\d))(?:[-./,' ’]{{1,3}}|(?={_CENTURY})){_YEAR}",
            rf"{_START}(?P<year>{_CENTURY}){_GAP}(?:m\. ?|gada )?{_WORD}{_GAP}{_DAY}{_END}",
        ),
    )
)
_COMPACT = re.compile(
    r"(?<![\d/-])(?<!\d[.,])(?:\d{8}(?:\d{4}|\d{6})?(?!\d)|\d{6}(?![\d/-]))(?![.,]\d)"
)
_DASHES = str.maketrans(dict.fromkeys("−–—‐‑‒", "-"))
_LETTER_FOR_ZERO = re.compile(r"(?<=[\d./-])o(?=\d)|(?<=\d)o(?=[./-]\d)|\bo(?=\d[./-]\d)")
_DIGIT = re.compile(r"\d")


@lru_cache(maxsize=1 << 14)
def readings(text: str, conventions: Conventions = UNSETTLED) -> tuple[date, ...]:
    """The days that the first date in `text` can be, likeliest first."""
    text = " ".join(text.split())
    found = _found(text, conventions)
    if found:
        return found[0][1]
    # Bare digits are a date only to a caller who expects one, so `find` passes over them.
    compact = _COMPACT.search(text)
    return _compact(compact[0], conventions) if compact else ()


def find(text: str) -> Iterator[tuple[int, int]]:
    """The spans of the dates in a line of text, from left to right."""
    return (match.span() for match, _ in _found(text, UNSETTLED))


def order_votes(text: str) -> list[bool]:
    """For each all-digit date that shows its order, whether the day is first."""
    found = [one for line in text.splitlines() for one in _found(line, UNSETTLED)]
    certain = {days[0] for match, days in found if "first" not in match.re.groupindex}
    votes = []
    for match, days in found:
        if "first" not in match.re.groupindex:
            continue
        first, second = int(match["first"]), int(match["second"])
        # "19-06-12" may start with its year, and so says nothing.
        if len(match["year"]) == 2 and first > 12 and "-" in match["mark"]:
            continue
        # Dates with dots start with the day; one that cannot is some other figure.
        if "." in match["mark"] and second > 12:
            continue
        if 12 < max(first, second) <= 31:
            votes.append(first > 12)
        elif first != second and len(repeated := certain.intersection(days)) == 1:
            votes.append(repeated.pop().day == first)
    return votes


def _found(text: str, conventions: Conventions) -> list[tuple[re.Match[str], tuple[date, ...]]]:
    if not _DIGIT.search(text):
        return []
    text = _LETTER_FOR_ZERO.sub("0", locales.fold(text).translate(_DASHES))
    found = []
    for form in _FORMS:
        position = 0
        while match := form.search(text, position):
            days = _days(match, conventions)
            if days:
                found.append((match, days))
            position = match.end() if days else match.start() + 1
    # Of dates that overlap, one with a full year is the likelier.
    found.sort(key=lambda one: (len(one[0]["year"]) == 2, one[0].start()))
    kept: list[tuple[re.Match[str], tuple[date, ...]]] = []
    for match, days in found:
        if all(match.end() <= other.start() or other.end() <= match.start() for other, _ in kept):
            kept.append((match, days))
    return sorted(kept, key=lambda one: one[0].start())


def _days(match: re.Match[str], conventions: Conventions) -> tuple[date, ...]:
    parts = match.groupdict()
    year = int(parts["year"])
    if "first" in parts:
        marks = parts["mark"].strip() + parts["next"].strip()
        if len(parts["year"]) == 2 and not _marks_agree(marks, match[0]):
            return ()
        return _numeric(int(parts["first"]), int(parts["second"]), year, marks, conventions)
    if "number" in parts:
        return _valid((year, int(parts["number"]), int(parts["day"])))
    named = months.named(parts["month"], conventions.country)
    return _valid(*((year, month, int(parts["day"])) for month in named))


def _marks_agree(marks: str, printed: str) -> bool:
    """With a short year, "1,12.50" and "2 - 10.50" are figures rather than dates."""
    if marks in (".,", ",."):
        return len(printed) == 8 and " " not in printed
    return marks[0] == marks[1] != ","


def _numeric(
    first: int, second: int, last: int, marks: str, conventions: Conventions
) -> tuple[date, ...]:
    day_first, month_first = (last, second, first), (last, first, second)
    order = conventions.day_first
    home_order = locales.date_order(conventions.country)
    if "." in marks and (order is None or home_order != "m"):
        order = True
    days = _valid(month_first, day_first) if order is False else _valid(day_first, month_first)
    if order is not None:
        days = days[:1]
    if last >= 100:
        return days
    year_first = _valid((first, second, last)) if first > 12 else ()
    if home_order != "y":
        return days or year_first
    if "-" in marks and conventions.country not in locales.table("dates")["mixed_order"]:
        return year_first or days
    return tuple(dict.fromkeys(year_first + days))


def _compact(digits: str, conventions: Conventions) -> tuple[date, ...]:
    first, second = int(digits[:2]), int(digits[2:4])
    if len(digits) == 6:
        return _numeric(first, second, int(digits[4:]), "", conventions)
    if re.match(_CENTURY, digits) and (
        days := _valid((int(digits[:4]), int(digits[4:6]), int(digits[6:8])))
    ):
        return days
    if re.match(_CENTURY, digits[4:]):
        return _numeric(first, second, int(digits[4:8]), "", conventions)
    return ()


def _valid(*candidates: tuple[int, int, int]) -> tuple[date, ...]:
    days: dict[date, None] = {}
    for year, month, day in candidates:
        century = 0 if year >= 100 else 2000 if year < 70 else 1900
        try:
            days[date(century + year, month, day)] = None
        except ValueError:
            continue
    return tuple(days)
