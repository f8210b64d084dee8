import csv
import io

import pytest
import typer

from tiltgrid.cli.formats import Format
from tiltgrid.cli.results import show
from tiltgrid.document.extraction import Cell, Document
from tiltgrid.document.result import failed, succeeded


def cells(**values):
    return {
        name: Cell(value=value, text=value, confidence=1, origin="xml")
        for name, value in values.items()
    }


def result(text, lines=1):
    items = tuple(cells(description=text, amount="-1.50") for _ in range(lines))
    document = Document(type="invoice", fields=cells(seller_name=text), line_items=items)
    return succeeded(text, [document])


def rows(capsys):
    return list(csv.DictReader(io.StringIO(capsys.readouterr().out)))


@pytest.mark.parametrize("text", ["=1+1", "+49 30", "-2+3", "@SUM(A1)", " =1", "＝1"])
def test_a_spreadsheet_runs_no_formula_and_keeps_negative_numbers(capsys, text):
    show([result(text)], Format.CSV)
    (row,) = rows(capsys)
    assert row["source"] == row["seller_name"] == row["line_description"] == f"'{text}"
    assert row["line_amount"] == "-1.50"


def test_csv_has_a_row_for_each_line_item_and_for_each_file_without_any(capsys):
    with pytest.raises(typer.Exit) as exit_:
        show([result('a,"b"', 2), failed("c", "empty_file", "Empty."), result("d", 0)], Format.CSV)
    assert exit_.value.exit_code == 1
    assert [(row["source"], row["line"], row["error"]) for row in rows(capsys)] == [
        ('a,"b"', "1", ""),
        ('a,"b"', "2", ""),
        ("c", "", "empty_file: Empty."),
        ("d", "", ""),
    ]


@pytest.mark.parametrize("form", Format)
def test_a_document_cannot_steer_the_terminal(capsys, form):
    show([result("[/red]:smile:\x1b[2J\x9b\x07\u202e\ud800")], form)
    printed = capsys.readouterr().out
    assert printed.count("[/red]:smile:") >= 3
    assert not set(printed) & set("\x1b\x9b\x07\u202e")
