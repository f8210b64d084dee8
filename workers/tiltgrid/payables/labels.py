"""A reviewed bill as a record of a label file, with only what its reviewer must have checked."""

from collections.abc import Collection
from typing import Any

from sqlalchemy.orm import Session

from tiltgrid.document.amounts import number_in
from tiltgrid.document.extraction import Cells, Document
from tiltgrid.document.fields import REQUIRED_FIELDS, TAX_CELLS
from tiltgrid.extraction import sums
from tiltgrid.extraction.checks import failed_sums
from tiltgrid.payables import revisions
from tiltgrid.payables.bill_tables import Bill

_BOOKED = (*REQUIRED_FIELDS, "iban", "tax_total")
_TAX_FAULTS = ("tax_does_not_match_rate", "taxes_do_not_add_up", "total_does_not_add_up")


def record(session: Session, bill: Bill) -> dict[str, Any] | None:
    """None unless a person approved what a model had read. It lacks only `file`."""
    if not (pair := revisions.read_and_reviewed(session, bill.id)):
        return None
    read, approved = (revision.document for revision in pair)
    if not read.model or any(cell.origin == "xml" for cell in read.fields.values()):
        return None
    seller = approved.fields.get("seller_tax_id") or approved.fields["seller_name"]
    removed = dict.fromkeys(name for name in read.fields if name not in approved.fields)
    return {
        "id": str(bill.id),
        "attachment": approved.attachment,
        "pages": list(approved.pages),
        "vendor": pair[1].booking.vendor_id or seller.value,
        "type": approved.type,
        "fields": _checked(approved.fields, _BOOKED) | removed,
        **_tables(approved),
    }


def _tables(bill: Document) -> dict[str, list[dict[str, str]]]:
    failed, tables = {reason.code for reason in failed_sums(bill)}, {}
    if bill.line_items and "lines_do_not_add_up" not in failed:
        tables["line_items"] = [_checked(row, _vouched_for(row)) for row in bill.line_items]
    if bill.tax_lines and "tax_total" in bill.fields and failed.isdisjoint(_TAX_FAULTS):
        tables["tax_lines"] = [_checked(row, TAX_CELLS) for row in bill.tax_lines]
    return {name: rows for name, rows in tables.items() if all(rows)}


def _vouched_for(row: Cells) -> tuple[str, ...]:
    quantity, price, amount = (number_in(row, n) for n in ("quantity", "unit_price", "amount"))
    if quantity and price and amount and sums.is_product(quantity, price, amount):
        return "description", "quantity", "unit_price", "amount"
    return "description", "amount"


def _checked(cells: Cells, names: Collection[str]) -> dict[str, str]:
    """A computed value is not on the page, so there is nothing to learn from it."""
    return {
        name: cell.value
        for name, cell in cells.items()
        if cell.origin == "human" or (name in names and cell.origin != "derived")
    }
