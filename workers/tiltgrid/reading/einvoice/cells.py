"""XML text to cells, in one form whichever syntax stated them."""

import re
from datetime import date
from decimal import Decimal

from tiltgrid.document.amounts import written
from tiltgrid.document.extraction import Cell, Origin
from tiltgrid.document.fields import Kind
from tiltgrid.reading.einvoice.tree import BrokenEinvoiceError

_DECIMAL = re.compile(r"[+-]?(?:[0-9]{1,18}(?:\.[0-9]{0,30})?|\.[0-9]{1,30})")
_DATE = re.compile(r"(\d{4})-?(\d\d)-?(\d\d)(?:\d{4}|\d{6}|[TZ+-].*)?")


def stated(name: str, kind: Kind, text: str) -> Cell:
    if kind in (Kind.AMOUNT, Kind.NUMBER):
        return numeric(decimal(name, text), kind, text, "xml")
    value = text
    if kind is Kind.DATE:
        value = _day(name, text).isoformat()
    elif kind in (Kind.IBAN, Kind.TAX_ID, Kind.CURRENCY):
        value = text.replace(" ", "").upper()
    if kind is Kind.CURRENCY and not re.fullmatch("[A-Z]{3}", value):
        raise _not_a("a code like EUR", name, text)
    return Cell(value=value, text=text, confidence=1.0, origin="xml")


def numeric(number: Decimal, kind: Kind, text: str | None, origin: Origin) -> Cell:
    return Cell(value=written(number, kind), text=text, confidence=1.0, origin=origin)


def decimal(name: str, text: str) -> Decimal:
    if not _DECIMAL.fullmatch(text):
        raise _not_a("a number like 1234.50", name, text)
    return Decimal(text)


def _day(name: str, text: str) -> date:
    parts = _DATE.fullmatch(text)
    try:
        return date.fromisoformat("-".join(parts.groups()) if parts else "")
    except ValueError:
        raise _not_a("a date like 2026-03-04 or 20260304", name, text) from None


def _not_a(expected: str, name: str, text: str) -> BrokenEinvoiceError:
    return BrokenEinvoiceError(f"The e-invoice gives {text[:40]!r} as {name}, not {expected}.")
