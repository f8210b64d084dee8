"""What a person types or clicks, as the value of a cell."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from babel.numbers import is_currency

from tiltgrid.document.amounts import written
from tiltgrid.document.fields import Kind
from tiltgrid.document.page import Box
from tiltgrid.extraction.values import currencies, dates, identifiers, numbers
from tiltgrid.extraction.values.style import Conventions
from tiltgrid.payables.errors import BadValueError

_DECIMAL = re.compile(r"-?[0-9]{1,18}(\.[0-9]{1,10})?")
_ISO_DATE = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}")
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_LONGEST = 2000


@dataclass(frozen=True, kw_only=True)
class Typed:
    """`value` is in the form of a result, and wins over `text`, which is as the bill prints it."""

    value: str | None = None
    text: str | None = None
    page: int | None = None
    box: Box | None = None


def value_of(typed: Typed, kind: Kind, conventions: Callable[[], Conventions]) -> str | None:
    """None for a blank. `conventions` are those of the bill's pages, which settle `1.234`."""
    exact = typed.value is not None
    text = " ".join(((typed.value if exact else typed.text) or "").split())
    if not text:
        return None
    if len(text) > _LONGEST or _UNPRINTABLE.search(text):
        raise BadValueError(f"This has a control character, or more than {_LONGEST} characters.")
    match kind:
        case Kind.AMOUNT | Kind.NUMBER:
            return written(_exact_number(text) if exact else _number(text, conventions()), kind)
        case Kind.DATE:
            exact = exact or bool(_ISO_DATE.fullmatch(text))
            return (_exact_day(text) if exact else _day(text, conventions())).isoformat()
        case Kind.CURRENCY:
            return _currency(text, conventions)
        case Kind.IBAN:
            return _iban(text)
        case Kind.TAX_ID:
            return identifiers.tax_id(text) or None
    return text


def _exact_number(text: str) -> Decimal:
    if not _DECIMAL.fullmatch(text):
        raise BadValueError("This is not a number like 1234.50.")
    return Decimal(text)


def _number(text: str, conventions: Conventions) -> Decimal:
    # The reader passes over stray figures beside an amount. From a person, they are a slip.
    found = [n for n in numbers.readings(text, conventions) if _digits(f"{n:f}") == _digits(text)]
    if len(found) > 1:
        one, other = (written(number, Kind.NUMBER) for number in found[:2])
        raise BadValueError(f"This may be {one} or {other}. Leave out the mark, or add a zero.")
    return _exact_number(f"{found[0]:f}" if found else "")


def _digits(text: str) -> str:
    return re.sub("[^0-9]", "", text).lstrip("0")


def _exact_day(text: str) -> date:
    with suppress(ValueError):
        if _ISO_DATE.fullmatch(text):
            return date.fromisoformat(text)
    raise BadValueError("This is not a date like 2026-03-04.")


def _day(text: str, conventions: Conventions) -> date:
    found = dates.readings(text, conventions)
    if len(found) > 1:
        raise BadValueError(f"This may be {found[0]} or {found[1]}. Type one of the two.")
    return found[0] if found else _exact_day("")


def _currency(text: str, conventions: Callable[[], Conventions]) -> str:
    if is_currency(text.upper()):
        return text.upper()
    if found := currencies.resolve(text, text, conventions()):
        return found[0]
    raise BadValueError("This is not a currency code like EUR.")


def _iban(text: str) -> str:
    found = identifiers.iban(text)
    if found is None or not identifiers.iban_is_valid(found):
        raise BadValueError("This is no IBAN, or fails its checksum.")
    return found
