"""What approved bills have already used of an order."""

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

from sqlalchemy import text
from sqlalchemy.orm import Session

from tiltgrid.document.amounts import number_in
from tiltgrid.document.extraction import Cells, Document
from tiltgrid.payables import spellings
from tiltgrid.payables.fingerprints import digest

_EARLIER = """
    WITH earlier AS (
        SELECT d.id, d.revision, CASE d.type WHEN 'credit_note' THEN -1 ELSE 1 END AS sign
        FROM fingerprints f
        JOIN bills b ON b.id = f.document_id
        JOIN documents d ON (d.id, d.revision) = (b.id, b.revision)
        WHERE f.digest = :order AND b.id <> :own AND coalesce(d.vendor_id, :vendor) = :vendor)
"""
_LINES = text(f"""{_EARLIER}
    SELECT product_code, description, unit_price,
           sum(sign * coalesce(quantity, 1)), sum(sign * coalesce(amount, 0))
    FROM earlier e JOIN line_items l ON (l.document_id, l.revision) = (e.id, e.revision)
    GROUP BY 1, 2, 3 ORDER BY 1, 2, 3
""")
_NET = text(f"""{_EARLIER}
    SELECT coalesce(sum(sign * net), 0) FROM earlier e, LATERAL (
        SELECT coalesce(
            max(number) FILTER (WHERE name = 'net_total'),
            max(number) FILTER (WHERE name = 'total')
                - coalesce(max(number) FILTER (WHERE name = 'tax_total'), 0)) AS net
        FROM fields WHERE (document_id, revision) = (e.id, e.revision)) totals
""")


@dataclass(frozen=True)
class Billed:
    """A line of a bill, or the sum of like lines."""

    product_code: str | None
    description: str | None
    unit_price: Decimal | None
    quantity: Decimal
    amount: Decimal


def marks(document: Document) -> set[bytes]:
    """What an approved bill leaves for later ones on the same order to find it by."""
    cell = document.fields.get("purchase_order")
    return {digest("order", spellings.squeezed(cell.value))} if cell else set()


def used(session: Session, document: Document, vendor_id: str) -> tuple[Decimal, list[Billed]]:
    """The net amount and the lines of the other bills. A credit note gives back."""
    (order,) = marks(document)
    which = {"order": order, "own": document.document_id, "vendor": vendor_id}
    lines = [Billed(*row) for row in session.execute(_LINES, which)]
    return session.execute(_NET, which).scalar_one(), lines


def net_of(fields: Cells) -> Decimal:
    net, total, tax = (number_in(fields, name) for name in ("net_total", "total", "tax_total"))
    return (total or Decimal(0)) - (tax or 0) if net is None else net


def lines_of(document: Document) -> Iterator[Billed]:
    for row in document.line_items:
        code, description = (
            row[n].value if n in row else None for n in ("product_code", "description")
        )
        price, quantity, amount = (number_in(row, n) for n in ("unit_price", "quantity", "amount"))
        quantity = Decimal(1) if quantity is None else quantity
        amount = quantity * (price or 0) if amount is None else amount
        yield Billed(code, description, price, quantity, amount)
