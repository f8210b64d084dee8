"""An e-invoice as a document."""

from collections.abc import Mapping
from dataclasses import replace
from decimal import Decimal

from tiltgrid.document.amounts import negated
from tiltgrid.document.extraction import Cell, Cells, Document, DocumentType, Origin, Reason
from tiltgrid.document.fields import HEADER_FIELDS, LINE_CELLS, TAX_CELLS, Kind
from tiltgrid.reading.einvoice import cells, tree
from tiltgrid.reading.einvoice.syntax import Paths, Syntax
from tiltgrid.reading.einvoice.tree import BrokenEinvoiceError, Element

# UNTDID 1001. Every other code is an invoice, the self-billed 389 too.
_CREDIT_CODES = {*map(str, (81, 83, 261, 262, 296, 308, 381, 396, 420, 458, 502, 503, 532))}
_NO_BILL_CODES = {"220", "230", "231", "270", "310", "325"}
_PRICE_PLACES = 10

_NEGATIVE_CREDIT = Reason(
    "credit_sign_unclear",
    "This credit note states a negative total. Check that it is a credit, not the reversal of one.",
)


def parse(data: bytes) -> Document | None:
    """The invoice that the XML states, or None if it is some other XML."""
    loaded = tree.load(data)
    if loaded is None:
        return None
    root, syntax = loaded
    currency = tree.first(root, syntax.header["currency"]) or ""
    fields = _cells(root, syntax.header, HEADER_FIELDS, currency) | _addresses(root, syntax)
    total = fields.get("total") or fields.get("amount_due")
    if total is None and "invoice_number" not in fields:
        raise BrokenEinvoiceError("The e-invoice states neither a number nor a total.")
    taxes = [
        _cells(row, syntax.tax_cells, TAX_CELLS)
        for row in tree.elements(root, syntax.tax_rows, currency)
    ]
    lines = [_line(row, syntax) for row in tree.elements(root, syntax.line_rows)]
    negative = total is not None and Decimal(total.value) < 0
    kind = _type(root, syntax)
    document = Document(
        type="credit_note" if negative and kind == "invoice" else kind,
        reasons=(_NEGATIVE_CREDIT,) if negative and kind == "credit_note" else (),
        fields=fields,
        tax_lines=tuple(filter(None, taxes)),
        line_items=tuple(filter(None, lines)),
    )
    document = negated(document) if negative else document
    fields = dict(document.fields)
    if not taxes and not lines:
        fields = _implied_prepayment(fields) | fields
    return replace(document, fields={n: fields[n] for n in HEADER_FIELDS if n in fields})


def _type(root: Element, syntax: Syntax) -> DocumentType:
    code = tree.first(root, (syntax.type_code,))
    if root.tag == "CreditNote" or code in _CREDIT_CODES:
        return "credit_note"
    return "other" if code in _NO_BILL_CODES else "invoice"


def _cells(
    node: Element, paths: Paths, kinds: Mapping[str, Kind], currency: str = ""
) -> dict[str, Cell]:
    found = {name: tree.first(node, paths[name], currency) for name in paths}
    return {name: cells.stated(name, kinds[name], text) for name, text in found.items() if text}


def _addresses(root: Element, syntax: Syntax) -> dict[str, Cell]:
    found: dict[str, Cell] = {}
    for name, paths in syntax.addresses.items():
        for node in (node for path in paths for node in tree.elements(root, path)):
            street, town, region = (
                [" ".join(tree.texts(node, part)) for part in parts]
                for parts in (syntax.street_parts, syntax.town_parts, syntax.region_parts)
            )
            # The minimum profile gives only a country, which is no address.
            if any(street + town):
                text = ", ".join(filter(None, [*street, " ".join(town).strip(), *region]))
                found.setdefault(name, cells.stated(name, Kind.TEXT, text))
    return found


def _line(row: Element, syntax: Syntax) -> dict[str, Cell]:
    line = _cells(row, syntax.line_cells, LINE_CELLS)
    base = cells.decimal("base quantity", tree.first(row, syntax.price_base) or "1")
    if "unit_price" in line and base not in (0, 1):
        price = Decimal(f"{Decimal(line['unit_price'].value) / base:.{_PRICE_PLACES}f}")
        line["unit_price"] = cells.numeric(price, Kind.AMOUNT, line["unit_price"].text, "derived")
    allowances = tree.texts(row, syntax.line_allowances)
    charges = tree.texts(row, syntax.line_charges)
    amounts = [cells.decimal("line allowance", text) for text in allowances]
    amounts += [-cells.decimal("line charge", text) for text in charges]
    if discount := sum(amounts):
        text = allowances[0] if len(amounts) == len(allowances) == 1 else None
        origin: Origin = "xml" if text else "derived"
        line["discount"] = cells.numeric(discount, Kind.AMOUNT, text, origin)
    return line


def _implied_prepayment(fields: Cells) -> dict[str, Cell]:
    """The minimum profile states the total and what is still due, but not what was paid."""
    if "total" not in fields or "amount_due" not in fields:
        return {}
    paid = Decimal(fields["total"].value) - Decimal(fields["amount_due"].value)
    return {"prepaid": cells.numeric(paid, Kind.AMOUNT, None, "derived")} if paid > 0 else {}
