"""A bill's booking, in full or in short."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal

from tiltgrid.document.amounts import number_in, written
from tiltgrid.document.extraction import Cell, Document
from tiltgrid.erp.booking.entries import ZERO, Booking, UnbookableError, added
from tiltgrid.erp.booking.fitting import fitted

_UNTAXED = ("tip", "rounding")
_LUMP = "As itemised on the original"


def itemised(document: Document, known_rates: Collection[Decimal] = ()) -> Booking:
    """An item for each of the bill's rows, and for what stands below them."""
    if "total" not in document.fields or not document.line_items:
        raise UnbookableError("a line item" if "total" in document.fields else "the total")
    try:
        return fitted(document, known_rates)
    except UnbookableError:
        # A tax that the buyer withholds comes off the total, or only off the amount due.
        if not (withheld := abs(number_in(document.fields, "withheld_tax") or ZERO)):
            raise
    whole = {"total": _derived(written(Decimal(document.fields["total"].value) + withheld))}
    booking = fitted(replace(document, fields={**document.fields, **whole}), known_rates)
    return replace(booking, withheld=withheld)


def summarised(document: Document, known_rates: Collection[Decimal] = ()) -> Booking:
    """An item for each tax rate, for a bill whose rows are missing or do not fit its taxes."""
    fields = {name: cell for name, cell in document.fields.items() if name != "discount_total"}
    by_rate = [
        {"tax_rate": row["rate"], "amount": row["base"]}
        for row in document.tax_lines
        if "rate" in row and "base" in row
    ]
    gross = added([number_in(fields, "total")]) - added(number_in(fields, n) for n in _UNTAXED)
    lumps = [fields.get("net_total"), _derived(written(gross))]
    for rows in (by_rate, *([{"amount": lump}] for lump in lumps if lump)):
        described = tuple({"description": _derived(_LUMP), **row} for row in rows)
        with suppress(UnbookableError):
            return itemised(replace(document, fields=fields, line_items=described), known_rates)
    raise UnbookableError("tax lines that fit its total")


def _derived(value: str) -> Cell:
    return Cell(value=value, text=None, confidence=1, origin="derived")
