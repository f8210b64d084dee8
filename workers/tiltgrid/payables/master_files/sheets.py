"""A file's bytes as rows of cells."""

import csv
import io
import re
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

import charset_normalizer

from tiltgrid.payables.master_files import words
from tiltgrid.payables.master_files.records import MasterDataError

MOST_MB = 50
MOST_ROWS = 200_000
_MOST_UNPACKED_MB = 300
_MOST_COLUMNS = 1000
_LAST_ROW = 1 << 20  # A worksheet's own limit, which blank rows count against.
# In this order. Short lists of names are too little for a guess among code pages to be trusted.
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_SAVE_AS = 'Save the file as "CSV UTF-8" or as XLSX.'

# A row's number as a spreadsheet shows it, and its cells: text, a Decimal, or a date.
Row = tuple[int, list[Any]]


class QuotingError(MasterDataError):
    """Also what quoted cells give when they are split by another delimiter than their own."""


@dataclass(frozen=True)
class Sheet:
    """A worksheet, or a text file as split by one delimiter; that has no name."""

    name: str | None
    rows: Iterator[Row]

    def place(self, number: int) -> str:
        return f"Row {number}" if self.name is None else f"Sheet {self.name!r}, row {number}"


def sheets(data: bytes) -> list[Sheet]:
    if len(data) > MOST_MB << 20:
        raise MasterDataError(f"The file is larger than {MOST_MB} MB.")
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise MasterDataError(f"This is an XLS workbook, or one with a password. {_SAVE_AS}")
    if data.startswith(b"PK\x03\x04"):
        return _worksheets(data)
    readings = charset_normalizer.from_bytes(
        data, cp_isolation=_ENCODINGS, threshold=100, preemptive_behaviour=False
    )
    read = min(readings, key=lambda one: _ENCODINGS.index(one.encoding), default=None)
    if read is None or "\0" in (text := str(read).lstrip("\ufeff")):
        raise MasterDataError(f"The encoding is not UTF-8, UTF-16 or Windows-1252. {_SAVE_AS}")
    if read.encoding == "cp1252":
        _check_spelling(text)
    return [Sheet(None, _limited(_split(text, delimiter))) for delimiter in ";\t|,"]


def _check_spelling(text: str) -> None:
    for number, line in enumerate(io.StringIO(text, newline=""), 1):
        if not line.isascii() and (word := words.misspelt(re.sub('[;,|"]', " ", line))):
            raise MasterDataError(
                f"Row {number}: {word[:40]!r} looks misread, so the encoding is not "
                f"Windows-1252. {_SAVE_AS}"
            )


def _split(text: str, delimiter: str) -> Iterator[list[Any]]:
    lines = io.StringIO(text.rstrip("\x1a"), newline="")
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)


def _limited(rows: Iterable[list[Any]]) -> Iterator[Row]:
    """The rows that are not blank."""
    filled = number = 0
    try:
        for number, cells in enumerate(rows, 1):
            if len(cells) > _MOST_COLUMNS:
                raise MasterDataError(f"Row {number} has more than {_MOST_COLUMNS:,} cells.")
            cells = [cell.strip() if isinstance(cell, str) else cell for cell in cells]
            if any(cell != "" for cell in cells):
                filled += 1
                yield number, cells
            if filled > MOST_ROWS or number > _LAST_ROW:
                raise MasterDataError(f"The file has more than {MOST_ROWS:,} rows.")
    except csv.Error as error:
        raise QuotingError(
            f"Row {number + 1}: a quoted cell does not end at a delimiter."
        ) from error


def _worksheets(data: bytes) -> list[Sheet]:
    import openpyxl

    try:
        with closing(zipfile.ZipFile(io.BytesIO(data))) as archive:
            unpacked = sum(part.file_size for part in archive.infolist())
        if unpacked > _MOST_UNPACKED_MB << 20:
            raise MasterDataError(f"The workbook unpacks to more than {_MOST_UNPACKED_MB} MB.")
        book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
    except MasterDataError:
        raise
    except Exception as error:  # openpyxl names no errors of its own.
        raise MasterDataError(f"This is a damaged workbook, or no XLSX. {_SAVE_AS}") from error
    shown = (sheet for sheet in book.worksheets if sheet.sheet_state == "visible")
    return [Sheet(sheet.title, _limited(_values(sheet))) for sheet in shown]


def _values(sheet: Any) -> Iterator[list[Any]]:
    sheet.reset_dimensions()  # Some programs state a size of one cell.
    try:
        for row in sheet.iter_rows():
            yield [_value(cell) for cell in row[:_MOST_COLUMNS]]
    except Exception as error:
        raise MasterDataError(f"Sheet {sheet.title!r} is damaged.") from error


def _value(cell: Any) -> Any:
    value = cell.value
    if value is None or isinstance(value, bool) or not isinstance(value, int | float):
        return "" if value is None else value
    # The format 00000 is how a spreadsheet keeps the leading zeros of a number.
    if isinstance(value, int) and re.fullmatch("0{2,}", cell.number_format or ""):
        return str(value).zfill(len(cell.number_format))
    # A spreadsheet works to 15 digits; more are the noise of binary fractions.
    return Decimal(f"{value:.15g}")
