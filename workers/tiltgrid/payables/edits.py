"""A person's changes to a bill."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal

from tiltgrid.document.amounts import column_sum, number_in, written
from tiltgrid.document.extraction import Cell, Cells, Document, DocumentType
from tiltgrid.document.fields import HEADER_FIELDS, TABLES, Kind
from tiltgrid.extraction.values.style import Conventions
from tiltgrid.payables.errors import BadValueError
from tiltgrid.payables.typed import Typed, value_of

Entries = Mapping[str, Typed | None]

# Bills print these with a minus as often as without.
_DEDUCTIONS = ("discount_total", "withheld_tax", "prepaid")
_CREDITED = ("net_total", "tax_total", "total", "amount_due")


@dataclass(frozen=True, kw_only=True)
class RowEdit:
    """The bill's row at index `row`, or else a new one, with `cells` changed."""

    row: int | None = None
    cells: Entries = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class Edits:
    """What is left out stays. None clears a field or cell. A list of rows is the whole table."""

    type: DocumentType | None = None
    vendor_id: str | None = None
    fields: Entries = field(default_factory=dict)
    line_items: Sequence[RowEdit] | None = None
    tax_lines: Sequence[RowEdit] | None = None


class Editor:
    """Applies what it can. `faults` names each entry that it could not, by its path."""

    def __init__(self, document: Document, conventions: Callable[[], Conventions]) -> None:
        self._document, self._conventions = document, conventions
        self.faults: dict[str, str] = {}

    def apply(self, edits: Edits) -> Document:
        before = self._document
        kind = edits.type or before.type
        fields = self._cells("fields", before.fields, edits.fields, HEADER_FIELDS)
        for name in _DEDUCTIONS + _CREDITED * (kind == "credit_note"):
            if name in fields and (typed := edits.fields.get(name)) and typed.value is None:
                fields[name] = replace(fields[name], value=fields[name].value.lstrip("-"))
        tax_lines = self._table("tax_lines", before.tax_lines, edits.tax_lines)
        return replace(
            before,
            type=kind,
            fields=_derived_again(fields, tax_lines),
            tax_lines=tax_lines,
            line_items=self._table("line_items", before.line_items, edits.line_items),
        )

    def _table(
        self, table: str, before: tuple[Cells, ...], edits: Sequence[RowEdit] | None
    ) -> tuple[Cells, ...]:
        if edits is None:
            return before
        rows = []
        for index, edit in enumerate(edits):
            if edit.row is None or 0 <= edit.row < len(before):
                cells = {} if edit.row is None else before[edit.row]
                rows.append(self._cells(f"{table}.{index}", cells, edit.cells, TABLES[table]))
            else:
                self.faults[f"{table}.{index}"] = f"The bill has no row {edit.row}."
        return tuple(filter(None, rows))

    def _cells(
        self, path: str, before: Cells, entries: Entries, kinds: Mapping[str, Kind]
    ) -> dict[str, Cell]:
        cells: dict[str, Cell | None] = dict.fromkeys(kinds) | dict(before)
        for name, typed in entries.items():
            try:
                if name not in kinds:
                    raise BadValueError("There is no field of this name.")
                cells[name] = self._cell(typed or Typed(), kinds[name], before.get(name))
            except BadValueError as error:
                self.faults[f"{path}.{name}"] = str(error)
        return {name: cell for name, cell in cells.items() if cell}

    def _cell(self, typed: Typed, kind: Kind, before: Cell | None) -> Cell | None:
        if typed.page is not None and typed.page not in self._document.pages:
            raise BadValueError(f"The bill has no page {typed.page}.")
        if box := typed.box:
            inside = 0 <= box.x0 <= box.x1 <= 1 and 0 <= box.y0 <= box.y1 <= 1
            if typed.page is None or not inside:
                raise BadValueError("A box needs a page, and is x0, y0, x1, y1 between 0 and 1.")
        value = value_of(typed, kind, self._conventions)
        if value is None:
            return None
        if before and before.value == value and typed.page is None:
            return replace(before, confidence=1.0, origin="human")
        return Cell(
            value=value, text=typed.text, confidence=1.0, page=typed.page, box=box, origin="human"
        )


def _derived_again(fields: dict[str, Cell], tax_lines: Sequence[Cells]) -> Cells:
    """A sum that was computed from other values follows them, and is as sure as they are."""
    amounts = [line["amount"] for line in tax_lines if "amount" in line]
    tax, net = fields.get("tax_total"), fields.get("net_total")
    if tax and tax.origin == "derived" and amounts:
        fields["tax_total"] = _computed(tax, column_sum(tax_lines, "amount"), amounts)
    if net and net.origin == "derived" and "total" in fields:
        parts = [fields[name] for name in ("total", "tax_total") if name in fields]
        rest = Decimal(fields["total"].value) - (number_in(fields, "tax_total") or 0)
        fields["net_total"] = _computed(net, rest, parts)
    return fields


def _computed(cell: Cell, value: Decimal, parts: Sequence[Cell]) -> Cell:
    return replace(cell, value=written(value), confidence=min(one.confidence for one in parts))
