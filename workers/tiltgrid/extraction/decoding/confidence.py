"""From how sure the network is of a value to how often such values are right."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from tiltgrid.document.extraction import Cell, Cells, Document
from tiltgrid.document.fields import HEADER_FIELDS, TABLES, Kind
from tiltgrid.extraction.decoding.evidence import probability
from tiltgrid.models.bertgrid.tensors import CALIBRATED

_NEVER_SURE = 0.0005
_BY_KIND = {
    Kind.ID: "identifiers",
    Kind.TAX_ID: "identifiers",
    Kind.IBAN: "identifiers",
    Kind.DATE: "dates",
    Kind.AMOUNT: "amounts",
    Kind.TEXT: "addresses",
}


def group_of(name: str, table: str | None = None) -> str | None:
    """Fields that go wrong alike share a curve. The currency has none, as rules read it."""
    if table:
        return "descriptions" if TABLES[table][name] is Kind.TEXT else "figures"
    return "names" if name.endswith("_name") else _BY_KIND.get(HEADER_FIELDS[name])


def log_odds(confidence: float) -> float:
    bounded = min(max(confidence, _NEVER_SURE), 1 - _NEVER_SURE)
    return float(np.log(bounded / (1 - bounded)))


def calibrated(document: Document, curves: NDArray[np.float32]) -> Document:
    def mapped(cell: Cell, group: str | None) -> Cell:
        if group is None:
            return cell
        slope, offset = curves[CALIBRATED.index(group)].tolist()
        confidence = probability(slope * log_odds(cell.confidence) + offset)
        return replace(cell, confidence=round(confidence, 3))

    def each(cells: Cells, table: str | None = None) -> Cells:
        return {name: mapped(cell, group_of(name, table)) for name, cell in cells.items()}

    return replace(
        document,
        fields=each(document.fields),
        tax_lines=tuple(each(row, "tax_lines") for row in document.tax_lines),
        line_items=tuple(each(row, "line_items") for row in document.line_items),
    )
