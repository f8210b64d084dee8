"""A table's rows as records. A record may run over several rows."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from pydantic import TypeAdapter, ValidationError

from tiltgrid.extraction.values.identifiers import iban_is_valid
from tiltgrid.payables.master_files import cells, tables
from tiltgrid.payables.master_files.records import RECORDS, OrderLine, Record, RecordKind
from tiltgrid.payables.master_files.sheets import Row
from tiltgrid.payables.master_files.tables import LISTS, Table

_NUMBERS = ("quantity", "unit_price", "price_base")
_CODES = ("id", "number", "vendor_id", "tax_ids", "ibans", "account", "tax_code", "product_code")
_LINE = ("product_code", "description", *_NUMBERS)
_ADDRESS = ("address", "street", "postcode", "town", "country")
_SEVERAL = {"names": re.compile(r"\|"), "tax_ids": re.compile(r"[|;,\n]")}
_SEVERAL["ibans"] = re.compile(r"[|;,/\n]")
_ADAPTERS = {kind: TypeAdapter[Any](record) for kind, record in RECORDS.items()}
_ORDER_LINE = TypeAdapter(OrderLine)


@dataclass
class _Gathered:
    """One record's values, and the row that each came from."""

    first_row: int
    values: dict[str, Any] = field(default_factory=dict)
    rows: dict[tuple[str | int, ...], int] = field(default_factory=dict)


def read(kind: RecordKind, data: bytes) -> tuple[Record, ...]:
    """All of the file's records, or a MasterDataError that names the cause and the row."""
    table = tables.find(kind, data)
    rows = list(tables.rows(table))
    # No order may be open, but an empty list of vendors is a failed export.
    if not rows and kind != "orders":
        raise table.fault(table.header[0], f"no {kind} follow this header")
    if kind == "vendors" and "ibans" not in table.places:
        _check_no_ibans(table, rows[0])
    key = next(iter(table.places))
    records: dict[str, _Gathered] = {}
    last = None
    for number, values in _parsed(table, rows):
        if key in values:
            last = records.setdefault(values[key], _Gathered(number))
        elif not (last and set(values.get("names", ())) <= set(last.values.get("names", ()))):
            raise table.fault(number, f"{table.heading(table.places[key][0])!r} is empty")
        _add(table, last, number, values)
    return tuple(_record(table, kind, gathered) for gathered in records.values())


def _check_no_ibans(table: Table, row: Row) -> None:
    for heading, cell in zip(table.header[1], row[1], strict=False):
        if isinstance(cell, str) and iban_is_valid(cell):
            message = f"the column {heading!r} holds IBANs. Head it 'IBAN', or remove it"
            raise table.fault(table.header[0], message)


def _parsed(table: Table, rows: list[Row]) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each row's values by column, without the empty ones."""
    places = [(name, index) for name, indexes in table.places.items() for index in indexes]
    figures = [index for name, index in places if name in _NUMBERS]
    mark = cells.decimal_mark(row[index] for _, row in rows for index in figures)
    codes = {i: cells.restorer(row[i] for _, row in rows) for name, i in places if name in _CODES}
    for number, row in rows:
        values: dict[str, Any] = {}
        for name, index in places:
            if (cell := row[index]) == "":
                continue
            try:
                if name in _NUMBERS:
                    values[name] = cells.number(cell, mark)
                    continue
                value = cells.code(cell, codes[index]) if index in codes else cells.text(cell)
            except ValueError as error:
                raise table.fault(number, f"{table.heading(index)!r}: {error}") from None
            if value and name in LISTS:
                parts = map(str.strip, _SEVERAL[name].split(value))
                values.setdefault(name, []).extend(filter(None, parts))
            elif value:
                values[name] = value.upper() if name == "currency" else value
        yield number, values


def _add(table: Table, record: _Gathered, number: int, values: dict[str, Any]) -> None:
    if line := {name: values.pop(name) for name in _LINE if name in values}:
        if (base := line.pop("price_base", None)) and "unit_price" in line:
            line["unit_price"] /= base
        try:
            record.values.setdefault("lines", []).append(_ORDER_LINE.validate_python(line))
        except ValidationError as error:
            raise table.fault(number, _explained(table, error)) from None
    if any(name in values for name in _ADDRESS):
        address, street, postcode, town, country = (values.pop(name, "") for name in _ADDRESS)
        parts = (address, street, f"{postcode} {town}".strip(), country)
        values["address"] = ", ".join(filter(None, parts))
    for name, value in values.items():
        if name in LISTS:
            listed = record.values.setdefault(name, [])
            record.rows |= {(name, len(listed) + offset): number for offset in range(len(value))}
            listed += value
        elif record.values.setdefault(name, value) != value:
            earlier = f"row {record.rows[name,]} gives {record.values[name]!r}"
            message = f"the {name.replace('_', ' ')} is {value!r}, but {earlier} for the same id"
            raise table.fault(number, message)
        else:
            record.rows.setdefault((name,), number)


def _record(table: Table, kind: RecordKind, gathered: _Gathered) -> Record:
    try:
        record: Record = _ADAPTERS[kind].validate_python(gathered.values)
    except ValidationError as error:
        number = gathered.rows.get(error.errors()[0]["loc"], gathered.first_row)
        raise table.fault(number, _explained(table, error)) from None
    return record


def _explained(table: Table, error: ValidationError) -> str:
    fault = error.errors()[0]
    cause = "it is empty" if fault["type"] == "missing" else fault["msg"]
    cause = cause.removeprefix("Value error, ")
    places = table.places.get(str(fault["loc"][0])) if fault["loc"] else None
    return f"{table.heading(places[0])!r}: {cause}" if places else cause
