"""The shipped TILT, through the commands."""

import csv
import json

import pytest

from tests.served import EXAMPLES, run
from tests.waybill import FIELDS, GOODS, SCHEMA, waybill
from tiltgrid.document.flat import values
from tiltgrid.document.schema import Question
from tiltgrid.extraction.asking.inputs import tilt_input
from tiltgrid.models.tilt.stage import TiltStage
from tiltgrid.models.tilt.weights import SHIPPED_TILT, TILT_FILE
from tiltgrid.reading.files import read
from tiltgrid.reading.tokens import tokenise


@pytest.fixture
def files(tmp_path):
    (tmp_path / "waybill.pdf").write_bytes(waybill())
    (tmp_path / "schema.yaml").write_text(SCHEMA)
    return tmp_path / "waybill.pdf", tmp_path / "schema.yaml"


def documents(*arguments):
    done = run(*arguments, "--format", "jsonl")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)["documents"]


def test_ask_gives_words_with_their_place_or_nothing(files):
    done = run("ask", files[0], "Who is the shipper?", "What is the blood type?", "--format=csv")
    shipper, absent = csv.DictReader(done.stdout.splitlines())
    assert (shipper["answer"], shipper["page"]) == ("Marrowby Metals Ltd", "1")
    assert float(shipper["box"].split()[0]) == pytest.approx(202 / 595, abs=0.005)
    assert (absent["question"], absent["answer"]) == ("What is the blood type?", "")


def test_a_schema_is_filled_with_typed_values_and_rows(files):
    (document,) = documents("extract", files[0], "--schema", files[1])
    assert values(document["fields"]) == FIELDS
    assert list(map(values, document["tables"]["goods"])) == GOODS
    assert [name for name, cell in document["fields"].items() if cell["inferred"]] == ["kind"]


def test_a_wrong_schema_stops_the_command_with_its_line(files):
    files[1].write_text(SCHEMA.replace("type: date", "type: day"))
    done = run("extract", files[0], "--schema", files[1])
    assert (done.returncode, done.stdout) == (1, "")
    assert "schema.yaml, line 6: the type 'day'" in done.stderr


def test_tilt_reads_a_bill():
    label = json.loads((EXAMPLES / "labels.jsonl").read_text().splitlines()[0])
    (document,) = documents("extract", EXAMPLES / label["file"], "--engine", "tilt")
    for name in ("invoice_number", "issue_date", "total"):
        cell = document["fields"][name]
        assert (cell["value"], cell["origin"]) == (label["fields"][name], "tilt")
    amounts = [row["amount"]["value"] for row in document["line_items"]]
    assert amounts == [row["amount"] for row in label["line_items"]]


def test_the_picture_is_looked_at_once_however_many_questions_are_asked():
    (part,) = read(waybill())
    stage, looks = TiltStage(), []
    stage._network.unet.register_forward_hook(lambda *_: looks.append(1))
    questions = [Question(f"What is in box {number}?") for number in range(30)]
    replies = stage.answer(tilt_input(part.pages, tokenise(part.pages)), questions)
    assert (len(replies.chances), looks) == (30, [1])


def test_a_users_labels_tune_weights_that_are_scored_under_their_own_name(files, tmp_path):
    labels, tuned, results = (tmp_path / name for name in ("labels.jsonl", "tuned", "out.jsonl"))
    labels.write_text(
        json.dumps({"file": files[0].name, "fields": FIELDS, "tables": {"goods": GOODS}})
    )
    ours = ("--schema", files[1])
    recipe = ("--steps", 1, "--real-share", 0.6, "--span-share", 0.4, "--name", "ours")
    trained = run("train", labels, *ours, "--out", tuned, *recipe)
    assert "8 answers in 1 documents" in " ".join(trained.stderr.split())
    assert (tuned / TILT_FILE).read_bytes() != (SHIPPED_TILT / TILT_FILE).read_bytes()

    summary = json.loads(
        run("evaluate", labels, *ours, "--weights", tuned, "--results", results).stdout
    )
    assert (summary["header_f1"], summary["line_f1"]) == (100, 100)
    assert json.loads(results.read_text())["documents"][0]["model"] == "ours"
