"""Finds a file's table among its sheets, titles and totals."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from itertools import islice
from typing import Any

from tiltgrid.payables.master_files import words
from tiltgrid.payables.master_files.records import MasterDataError, RecordKind
from tiltgrid.payables.master_files.sheets import QuotingError, Row, Sheet, sheets

_MOST_TITLE_ROWS = 50


@dataclass(frozen=True, kw_only=True)
class Layout:
    """`title` is the part in words.toml that names the kind. The first column is the key."""

    title: str
    columns: Mapping[str, Sequence[str]]
    required: Sequence[str]


_VENDOR_ID = ("vendor_id", "id", "vendor")
LAYOUTS: dict[RecordKind, Layout] = {
    "companies": Layout(
        title="company",
        columns={"id": ("company_id", "id", "company")}
        | {name: (name,) for name in ("names", "tax_ids", "address")}
        | {name: (name,) for name in ("street", "postcode", "town", "country")},
        required=("id", "names"),
    ),
    "vendors": Layout(
        title="vendor",
        columns={"id": _VENDOR_ID, "names": ("names", "vendor")}
        | {name: (name,) for name in ("tax_ids", "ibans", "account", "tax_code")},
        required=("id", "names"),
    ),
    "orders": Layout(
        title="order",
        columns={"number": ("number",), "vendor_id": ("vendor_id", "vendor")}
        | {name: (name,) for name in ("currency", "product_code", "description")}
        | {name: (name,) for name in ("quantity", "unit_price", "price_base")},
        required=("number", "vendor_id", "quantity", "unit_price"),
    ),
}
# These may fill several columns, such as "IBAN 1" and "IBAN 2".
LISTS = ("names", "tax_ids", "ibans")


@dataclass(frozen=True)
class Table:
    sheet: Sheet
    header: Row
    places: Mapping[str, list[int]]

    def heading(self, index: int) -> str:
        return str(self.header[1][index])

    def fault(self, number: int, message: str) -> MasterDataError:
        return MasterDataError(f"{self.sheet.place(number)}: {message.rstrip('.')}.")


def find(kind: RecordKind, data: bytes) -> Table:
    layout = LAYOUTS[kind]
    nearest = [table for sheet in sheets(data) if (table := _header(sheet, layout))]
    whole = [table for table in nearest if not _missing(table, layout)]
    if not whole:
        if not nearest:
            wanted = ", ".join(map(_caption, layout.required))
            raise MasterDataError(f"No header row was found. It needs the columns {wanted}.")
        table = max(nearest, key=lambda table: len(table.places))
        missing = " or ".join(map(_caption, _missing(table, layout)))
        raise table.fault(table.header[0], f"the header has no column for {missing}")
    table = _choose(whole, kind)
    for name, places in table.places.items():
        if len(places) > 1 and name not in LISTS:
            both = " and ".join(repr(table.heading(index)) for index in places)
            message = f"{both} could each be {_caption(name)}. Rename or remove one"
            raise table.fault(table.header[0], message)
    return table


def rows(table: Table) -> Iterator[Row]:
    """The rows of data, as wide as the header."""
    headings = table.header[1]
    found = [row for row in table.sheet.rows if _filled(row[1]) != _filled(headings)]
    # Where all rows of a text file end in a spare delimiter, that moves no cell.
    widths = {len(cells) for _, cells in found if len(cells) >= len(headings)}
    key = next(iter(table.places.values()))[0]
    for number, cells in found:
        spare = cells[len(headings) :]
        if table.sheet.name is None and spare and (any(spare) or len(widths) > 1):
            message = f"it has {len(cells)} cells, and the header has {len(headings)}"
            raise table.fault(number, f"{message}. Quote a cell that holds the delimiter")
        cells += [""] * (len(headings) - len(cells))
        if not _is_total(cells, key):
            yield number, cells


def _filled(cells: list[Any]) -> list[Any]:
    return [cell for cell in cells if cell != ""]


def _is_total(cells: list[Any], key: int) -> bool:
    """A vendor may be called Total, but then it has an id too."""
    texts = [c for c in cells if isinstance(c, str) and sum(map(str.isalpha, c)) > 0]
    if not texts or any(len(words.key(text)) > 3 for text in texts[1:]):
        return False
    if texts[0] is cells[key]:
        first, *rest = texts[0].split()
        figures = all(isinstance(c, Decimal) or c in texts[:1] or not c.isalpha() for c in cells)
        return figures and any(map(words.is_total, (texts[0], first, *rest[-1:])))
    return cells[key] == "" and words.is_total(texts[0])


def _header(sheet: Sheet, layout: Layout) -> Table | None:
    """The first row that heads all that is required, or else the row that comes nearest."""
    nearest = None
    with suppress(QuotingError):
        for row in islice(sheet.rows, _MOST_TITLE_ROWS):
            places = words.columns(row[1], layout.columns)
            table = Table(
                sheet, row, {name: places[name] for name in layout.columns if name in places}
            )
            if not _missing(table, layout):
                return table
            if len(places) > (len(nearest.places) if nearest else 0):
                nearest = table
    return nearest


def _missing(table: Table, layout: Layout) -> list[str]:
    return [name for name in layout.required if name not in table.places]


def _choose(tables: list[Table], kind: RecordKind) -> Table:
    if len(tables) == 1 or tables[0].sheet.name is None:
        return max(tables, key=lambda table: len(table.places))
    title = words.pattern(f"{{{LAYOUTS[kind].title}}}")
    named = [table for table in tables if title.fullmatch(words.key(table.sheet.name))]
    if len(named) != 1:
        names = " and ".join(repr(table.sheet.name) for table in named or tables)
        raise MasterDataError(f"The sheets {names} could each hold the {kind}. Keep only one.")
    return named[0]


def _caption(name: str) -> str:
    return repr("name" if name == "names" else name.replace("_", " "))
