"""Joining what a bill states in XML or a payment code with what its pages show."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal

from rapidfuzz.distance import Levenshtein

from tiltgrid.document.amounts import number_in
from tiltgrid.document.extraction import Cell, Cells, Document, Reason
from tiltgrid.document.fields import HEADER_FIELDS, REQUIRED_FIELDS, Kind
from tiltgrid.document.page import Page
from tiltgrid.document.part import PaymentCode
from tiltgrid.extraction.matching import squeeze
from tiltgrid.extraction.values import identifiers, mentions

# Fields that the thin profiles leave to the page.
_LEFT_TO_PAGE = ("due_date", "iban", "bic", "seller_address", "buyer_address", "payment_terms")
_SURE = 0.9
_MOST_MISREAD = 2
_CHECKED_AGAINST_CODE = {
    "iban": "IBAN",
    "amount_due": "amount",
    "currency": "currency",
    "invoice_number": "invoice number",
    "issue_date": "date",
}


def with_einvoice(einvoice: Document, seen: Document | None, pages: Sequence[Page]) -> Document:
    """The XML's values, completed by what the model has `seen`, and held if the pages differ."""
    seen = seen or Document(type=einvoice.type)
    fields = {name: _placed(cell, seen.fields, name) for name, cell in einvoice.fields.items()}
    wanted = REQUIRED_FIELDS if einvoice.line_items else REQUIRED_FIELDS + _LEFT_TO_PAGE
    added = {
        name: cell
        for name in wanted
        if name not in fields and (cell := seen.fields.get(name)) and cell.confidence >= _SURE
    }
    lines = einvoice.line_items or seen.line_items
    return replace(
        einvoice,
        model=seen.model if added or lines != einvoice.line_items else None,
        pages=tuple(page.number for page in pages),
        reasons=(*einvoice.reasons, *_contradictions(einvoice, seen.fields, pages)),
        fields=fields | added,
        line_items=lines,
    )


def with_payment_codes(
    document: Document, codes: Sequence[PaymentCode], pages: Sequence[Page] = ()
) -> Document:
    """Codes fill and confirm fields. Given `pages`, a code may name any account printed there."""
    fields, reasons = dict(document.fields), list(document.reasons)
    printed = {iban for page in pages for iban in identifiers.ibans(page.text)} if codes else set()
    payable = _payable(fields)
    # Beside the code for the whole amount there may be others, for instalments or a discount.
    whole = [
        c for c in codes if payable is not None and number_in(c.fields, "amount_due") == payable
    ]
    for code in (*whole, *(code for code in codes if code not in whole)):
        for name, cell in code.fields.items():
            if name == "amount_due" and payable is not None and code not in whole:
                if not whole:
                    reasons.append(_code_differs(name, cell.value, str(payable)))
                continue
            known = fields.get(name)
            if known is None or _same(name, known, cell):
                fields[name] = known if known and known.origin == "xml" else cell
            elif name == "iban" and _same_payee(known, cell, printed):
                fields[name] = cell if known.origin not in ("xml", "barcode") else known
            elif name in _CHECKED_AGAINST_CODE:
                reasons.append(_code_differs(name, cell.value, known.value))
    if whole and (total := fields.get("total")) and Decimal(total.value) == payable:
        fields["total"] = replace(total, confidence=1.0)
    return replace(document, fields=fields, reasons=tuple(dict.fromkeys(reasons)))


def _contradictions(einvoice: Document, seen: Cells, pages: Sequence[Page]) -> Iterator[Reason]:
    """The page text decides. The model may be wrong, so it counts only with a second witness."""
    text = "\n".join(page.text for page in pages)
    # A cover sheet with no figures is not another bill.
    is_bill = mentions.has_money(text) or "total" in seen
    stated = einvoice.fields
    if (number := stated.get("invoice_number")) and _other_number(number, seen, text, is_bill):
        yield _page_differs("invoice_number", "invoice number", number, seen.get("invoice_number"))
    if is_bill and "total" in stated and _other_total(einvoice, seen, text):
        yield _page_differs("total", "total", stated["total"], seen.get("total"))
    if (iban := stated.get("iban")) and (other := _other_iban(iban.value, pages)):
        yield _page_differs("iban", "IBAN", iban, replace(iban, value=other))


def _other_number(number: Cell, seen: Cells, text: str, is_bill: bool) -> bool:
    other = seen.get("invoice_number")
    if not mentions.shows(text, number.value):
        return is_bill or other is not None
    # The XML's number may be on the page only as a reference, under a heading with another one.
    return (
        other is not None
        and squeeze(number.value) not in squeeze(other.value)
        and mentions.shows_as_bill_number(text, other.value)
        and not mentions.shows_as_bill_number(text, number.value)
    )


def _other_total(einvoice: Document, seen: Cells, text: str) -> bool:
    stated, amounts = einvoice.fields, mentions.amounts(text)
    total = number_in(stated, "total")
    if total not in amounts:
        # After a prepayment some pages go from net and tax straight to the amount due.
        parts = {number_in(stated, name) for name in ("net_total", "tax_total", "amount_due")}
        return not (_adds_up(stated) and {abs(part or Decimal(0)) for part in parts} <= amounts)
    # The XML's total may be on the page only as something else.
    other = number_in(seen, "total")
    if other is None or other == total or other not in amounts:
        return False
    rows = (stated, *einvoice.tax_lines, *einvoice.line_items)
    explained = mentions.amounts("\n".join(cell.value for row in rows for cell in row.values()))
    captioned = mentions.totals(text) - (explained - {total})
    return _adds_up(seen) or (other in captioned and total not in captioned)


def _adds_up(fields: Cells) -> bool:
    """Whether a net, a tax and a total that were each read, not computed, agree."""
    cells = [fields.get(name) for name in ("net_total", "tax_total", "total")]
    read = [Decimal(cell.value) for cell in cells if cell and cell.origin != "derived"]
    return len(read) == len(cells) and read[1] != 0 and read[0] + read[1] == read[2]


def _other_iban(iban: str, pages: Sequence[Page]) -> str | None:
    others = []
    for page in pages:
        if squeeze(iban) in squeeze(page.text):
            return None
        scanned = any(word.confidence < 1 for word in page.words)
        # Only a checksum tells an IBAN that wraps from two lines of other figures.
        wrapped = filter(identifiers.iban_is_valid, identifiers.ibans(page.text))
        in_line = (found for line in page.text.splitlines() for found in identifiers.ibans(line))
        captioned = map(identifiers.iban, re.findall(r"IBAN(.*)", page.text))
        for printed in filter(None, (*wrapped, *in_line, *captioned)):
            if iban.startswith(printed) or (scanned and _misread(printed, iban)):
                return None
            others.append(printed)
    return others[0] if others else None


def _misread(printed: str, iban: str) -> bool:
    return (
        identifiers.iban_is_valid(iban)
        and not identifiers.iban_is_valid(printed)
        and Levenshtein.distance(printed, iban) <= _MOST_MISREAD
    )


def _same_payee(known: Cell, coded: Cell, printed: set[str]) -> bool:
    """The seller lists both accounts, or OCR misread the one that the code has."""
    both_listed = {known.value, coded.value} <= printed
    return both_listed or (known.origin != "xml" and _misread(known.value, coded.value))


def _payable(fields: Cells) -> Decimal | None:
    due, total = number_in(fields, "amount_due"), number_in(fields, "total")
    if due is not None or total is None:
        return due
    return total - (number_in(fields, "prepaid") or 0)


def _same(name: str, one: Cell, other: Cell) -> bool:
    if HEADER_FIELDS[name] is Kind.AMOUNT:
        return Decimal(one.value) == Decimal(other.value)
    return squeeze(one.value) == squeeze(other.value)


def _placed(cell: Cell, seen: Cells, name: str) -> Cell:
    """The XML's cell, with the place on the page where the model saw the same value."""
    there = seen.get(name)
    if there and _same(name, cell, there):
        return replace(cell, page=there.page, box=there.box)
    return cell


def _page_differs(name: str, label: str, stated: Cell, shown: Cell | None) -> Reason:
    differs = shown is not None and shown.value != stated.value
    page = f"shows {shown.value}" if shown and differs else "does not show it"
    message = f"The embedded e-invoice gives {stated.value} as the {label}, but the page {page}."
    return Reason(f"xml_{name}_differs", message)


def _code_differs(name: str, coded: str, known: str) -> Reason:
    label = _CHECKED_AGAINST_CODE[name]
    message = f"The payment code gives {coded} as the {label}, but the bill says {known}."
    return Reason(f"payment_code_{name}_differs", message)
