"""One bill from its scored pages."""

from collections.abc import Sequence
from dataclasses import replace
from typing import cast

import numpy as np

from tiltgrid.document.amounts import negated, number_in
from tiltgrid.document.extraction import Cell, Document, DocumentType
from tiltgrid.document.fields import HEADER_FIELDS
from tiltgrid.extraction.decoding import adjustments, header, rows, totals
from tiltgrid.extraction.decoding.confidence import calibrated
from tiltgrid.extraction.decoding.currency import currency_of
from tiltgrid.extraction.decoding.doubts import doubts
from tiltgrid.extraction.decoding.evidence import Evidence, ScoredPage
from tiltgrid.extraction.values import conventions
from tiltgrid.models.bertgrid.tensors import HEADER_CLASSES, PAGE_TYPES

_SELLER = ("seller_address", "seller_tax_id", "iban")
_DEDUCTIONS = ("discount_total", "withheld_tax", "prepaid")


def decode(pages: Sequence[ScoredPage]) -> Document:
    evidence = Evidence(pages)
    logits = pages[0].scores.page_scores[: len(PAGE_TYPES)]
    types = dict(
        zip(PAGE_TYPES, np.exp(logits - np.logaddexp.reduce(logits)).tolist(), strict=True)
    )
    kind = cast(DocumentType, max(types, key=types.__getitem__))

    def chosen(names: Sequence[str]) -> dict[str, Cell]:
        return {name: cell for name in names if (cell := header.choose(evidence, name, kind))}

    # The seller comes first, as its country says how to read dates and numbers.
    fields = chosen(_SELLER)
    seller = "\n".join(cell.text or "" for cell in fields.values())
    evidence.conventions = conventions.infer(evidence.text, seller)
    decided_apart = (*_SELLER, *totals.NAMES, *adjustments.NAMES)
    fields |= chosen([name for name in HEADER_CLASSES if name not in decided_apart])
    sums = totals.totals(evidence, chosen(adjustments.NAMES))
    fields |= sums.cells
    if currency := currency_of(evidence, sums.total, kind):
        fields["currency"] = currency

    if fields.keys().isdisjoint({"total", "issue_date"}):
        kind = "other"  # The network knows look-alikes of bills, but not every other text.

    document = Document(
        type=kind,
        pages=tuple(page.page.number for page in pages),
        fields={name: fields[name] for name in HEADER_FIELDS if name in fields},
        tax_lines=sums.tax_lines,
        line_items=rows.line_items(evidence, sums.row_amounts),
    )
    document = calibrated(_in_positives(document), pages[0].scores.calibration)
    if document.type == "other":
        return document
    return replace(document, reasons=tuple(doubts(document, types, evidence)))


def _in_positives(document: Document) -> Document:
    if (number_in(document.fields, "total") or 0) < 0:
        document = negated(document)
        if document.type != "other":
            document = replace(document, type="credit_note")
    # These are printed with a minus as often as without.
    unsigned = {
        name: replace(cell, value=cell.value.lstrip("-"))
        for name, cell in document.fields.items()
        if name in _DEDUCTIONS
    }
    return replace(document, fields={**document.fields, **unsigned})
