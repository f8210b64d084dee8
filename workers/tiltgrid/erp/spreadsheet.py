"""Payables as CSV, a line at a time."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from tiltgrid.document import flat
from tiltgrid.document.fields import HEADER_FIELDS
from tiltgrid.document.plain_text import csv_lines
from tiltgrid.erp.payable import Payable

_ABOUT = ("document_id", "revision", "job_id", "source", "type")
_BOOKING = ("company_id", "vendor_id", "account", "tax_code", "pay_to_iban", "iban_verified")
_COLUMNS = (*_ABOUT, *_BOOKING, *HEADER_FIELDS)


def bills(payables: Iterable[Payable]) -> Iterator[str]:
    """A row a bill."""
    return _csv(_COLUMNS, (flat.bill_row(_published(one)) for one in payables))


def lines(payables: Iterable[Payable]) -> Iterator[str]:
    """A row a line item, each with its bill's columns."""
    rows = (row for one in payables for row in flat.line_rows(_published(one)))
    return _csv((*_COLUMNS, *flat.LINE_COLUMNS), rows)


def _published(payable: Payable) -> dict[str, Any]:
    return payable.published() | {"iban_verified": str(payable.iban_verified).lower()}


def _csv(columns: Sequence[str], rows: Iterable[Mapping[str, object]]) -> Iterator[str]:
    # Without the byte-order mark, Excel misreads every letter outside ASCII.
    yield "\ufeff"
    yield from csv_lines(columns, rows)
