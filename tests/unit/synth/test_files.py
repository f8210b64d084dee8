from itertools import count

import pytest
import typer
from typer.testing import CliRunner

from tiltgrid.cli.synth import synth
from tiltgrid.reading.files import read
from tiltgrid.training.labels import read_labels
from tiltgrid.training.synth.content.phrasebook import LANGUAGES
from tiltgrid.training.synth.generator import compose, mark
from tiltgrid.training.synth.render import to_pdf, to_scan

app = typer.Typer()
app.command()(synth)


def first(wanted):
    return next(sheets for seed in count() if wanted(sheets := compose(seed)))


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_reader_finds_the_marked_words_in_the_pdf(language):
    sheets = first(lambda s: s.language == language and s.bill.form == "invoice")
    document = mark(sheets)
    (part,) = read(to_pdf(sheets))
    for page, marks, seen in zip(document.pages, document.marks, part.pages, strict=True):
        words = list(page.words)
        for word in (words[m.word] for m in marks):
            places = [found.box for found in seen.words if found.text == word.text]
            assert any(box == pytest.approx(word.box, abs=0.01) for box in places), word


def test_a_scan_has_no_text_layer_and_is_reproducible():
    sheets = first(lambda s: s.bill.form == "receipt")
    scan = to_scan(sheets, 3)
    assert b"/Font" not in scan
    assert b"/Image" in scan
    assert scan == to_scan(sheets, 3)


def test_the_command_writes_files_that_training_can_read(tmp_path):
    result = CliRunner().invoke(app, [str(tmp_path / "bills"), "--count", "3", "--seed", "5"])
    assert result.exit_code == 0
    assert len(read_labels(tmp_path / "bills" / "labels.jsonl")) == 3
    assert len(list((tmp_path / "bills").glob("*.pdf"))) == 3


def test_the_command_names_a_folder_that_it_cannot_make(tmp_path):
    (tmp_path / "file").touch()
    result = CliRunner().invoke(app, [str(tmp_path / "file" / "bills")])
    assert result.exit_code == 2
    assert "cannot write" in result.output
