"""Undoes what a spreadsheet does to ids and numbers, or says that it cannot be undone."""

import re
from collections.abc import Callable, Iterable
from decimal import Decimal
from typing import Any

from tiltgrid.extraction.values.currencies import is_currency
from tiltgrid.payables.master_files.words import WORDS

_NOTHING = re.compile(WORDS["nothing"], re.IGNORECASE)
_KEPT_AS_TEXT = re.compile(r"""="(.*)"|'([-+=@\d].*)""", re.DOTALL)
_FORMULA_ERROR = re.compile(r"#(?:N/A|NV|[A-Z/0]{3,8}[!?]|#{2,})")
_SCIENTIFIC = re.compile(r"\d(?:[.,]\d+E[+-]?|E[+-])\d{1,3}", re.IGNORECASE)
_NUMERAL = re.compile(r"\d[\d.,'\s]*")
_FLOAT = re.compile(r"\d+[.,]0")
_GROUPED = re.compile(r"[1-9]\d{0,2}([.,'\s])\d{3}(?:\1\d{3})*")
_EXACT_DIGITS = 15
_LONGEST_FIGURE = 60

_FIGURE = re.compile(r"([(-]?) ?([^\d.,+(-]*?) ?([+-]?)([\d.,][\d.,' ]*?) ?([^\d)-]*?) ?([)-]?)")
_FORMS = {
    mark: re.compile(
        rf"(?:\d*|[1-9]\d{{0,2}}(?:[{group}' ]\d{{3}})+|[1-9]\d?(?:[{group}]\d\d)+[{group}]\d{{3}})"
        rf"(?:[{mark}]\d+)?"
    )
    for mark, group in (".,", ",.")
}
_PLAIN = str.maketrans("−’\xa0\u202f\u2009", "-'   ")


def text(cell: Any) -> str:
    if isinstance(cell, Decimal):
        if cell.adjusted() >= _EXACT_DIGITS:
            raise ValueError(f"a spreadsheet has rounded {cell}. Format the column as text")
        return f"{cell:f}"
    if not isinstance(cell, str):
        raise ValueError(f"a spreadsheet has made it {cell}. Format the column as text")
    if _FORMULA_ERROR.fullmatch(cell):
        raise ValueError(f"{cell} is the error of a formula")
    if kept := _KEPT_AS_TEXT.fullmatch(cell):
        return kept[1] or kept[2] or ""
    return "" if _NOTHING.fullmatch(cell) else cell


def code(cell: Any, restore: Callable[[str], str]) -> str:
    """An id, whose every character counts."""
    value = text(cell)
    if _SCIENTIFIC.fullmatch(value):
        raise ValueError(f"a spreadsheet has cut it to {value}. Format the column as text")
    return restore(value) if value == cell else value


def restorer(column: Iterable[Any]) -> Callable[[str], str]:
    """Undoes a number format that all of a column's ids show. Beside 4400.1, 4400.0 is an id."""
    numbers = [cell for cell in column if isinstance(cell, str) and _NUMERAL.fullmatch(cell)]
    if all(map(_FLOAT.fullmatch, numbers)):
        return lambda value: value[:-2] if _FLOAT.fullmatch(value) else value
    if all(_GROUPED.fullmatch(one) or (one.isdigit() and len(one) < 4) for one in numbers):
        return _ungrouped
    return str


def _ungrouped(value: str) -> str:
    if not _GROUPED.fullmatch(value):
        return value
    digits = re.sub(r"\D", "", value)
    if "." in value:
        raise ValueError(f'{value} may be a formatted {digits}. Write {digits} or ="{value}"')
    return digits


def readings(cell: Any) -> dict[str, Decimal]:
    """What a figure is worth under each decimal mark that it allows."""
    if isinstance(cell, Decimal):
        return dict.fromkeys(_FORMS, cell)
    if not isinstance(cell, str) or len(cell) > _LONGEST_FIGURE:
        return {}
    if _SCIENTIFIC.fullmatch(cell):
        return dict.fromkeys(_FORMS, Decimal(cell.replace(",", ".")))
    if not (parts := _FIGURE.fullmatch(cell.translate(_PLAIN))):
        return {}
    opening, before, sign, figure, after, closing = parts.groups()
    if not all(is_currency(unit) for unit in (before, after) if unit):
        return {}
    minus = "-" if opening or closing or sign == "-" else ""
    return {
        mark: Decimal(minus + re.sub(rf"[^\d{mark}]", "", figure).replace(",", "."))
        for mark, form in _FORMS.items()
        if form.fullmatch(figure)
    }


def decimal_mark(figures: Iterable[Any]) -> str | None:
    """The mark that the file's plain cases agree on."""
    marks = {mark for cell in figures if len(found := readings(cell)) == 1 for mark in found}
    return marks.pop() if len(marks) == 1 else None


def number(cell: Any, mark: str | None) -> Decimal:
    found = readings(cell)
    if not found:
        raise ValueError(f"{str(cell)[:40]!r} is not a number")
    if len(set(found.values())) == 1:
        return next(iter(found.values()))
    if mark is None:
        low, high = sorted(found.values(), key=abs)
        raise ValueError(f"{cell!r} may be {high} or the fraction {low}. Write {high} or {cell}0")
    return found[mark]
