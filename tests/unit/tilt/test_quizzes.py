import json
from dataclasses import replace
from random import Random

import numpy as np
import pytest

from tests.sketches import page_of
from tiltgrid.document import schema_file
from tiltgrid.models.bertgrid.tensors import unpack_text
from tiltgrid.training.labels import LabelError, read_labels
from tiltgrid.training.tilt import augmentation
from tiltgrid.training.tilt.generated import bill_quiz, form_quiz
from tiltgrid.training.tilt.labelled import labelled_quiz
from tiltgrid.training.tilt.masking import cloze

SCHEMA = schema_file.parse(b"""
name: ours
fields:
  {who: {type: text}, day: {type: date}, seal: {type: id}, note: {type: text}, cold: {type: yes/no}}
tables: {rows: {what: {type: text}, price: {type: amount}, sum: {type: amount}}}
""")
PAGE = """
Acme Shipping      3 March 2026
Rope 5 mm    5.00    5.00
Chain        2.00    6.00
Signed 2026-03-03
"""


def answers(quiz):
    words = unpack_text(quiz.document.text)
    return {
        name: truth.said or [" ".join(words[i] for i in place) for place in truth.places]
        for name, truth in quiz.truths.items()
    }


def test_values_become_places_and_what_is_not_found_is_not_asked():
    fields = {"who": "ACME Shipping", "day": "2026-03-03", "seal": "X-991", "note": None}
    rows = [
        {"what": "Rope 5 mm", "price": "5.00", "sum": "5.00"},
        {"what": "Chain", "price": "2.00", "sum": "6.00"},
    ]
    record = {"fields": fields | {"cold": "no"}, "tables": {"rows": rows}}
    quiz = labelled_quiz(record, [page_of(PAGE)], SCHEMA)
    assert answers(quiz) == {
        "who": ["Acme Shipping"],
        "day": ["3 March 2026", "2026-03-03"],
        "note": [],
        "cold": "no",
        "rows.what": ["Rope 5 mm", "Chain"],
        "rows.price": ["5.00", "2.00"],
        "rows.sum": ["5.00", "6.00"],
    }
    assert quiz.truths["rows.price"].places[0][0] + 1 == quiz.truths["rows.sum"].places[0][0]


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"day": "3/3/26"}, "must be written like 2026-03-14"),
        ({"cold": "maybe"}, "must be one of yes, no"),
        ({"whom": "Acme"}, "whom is not in the schema ours"),
    ],
)
def test_a_label_that_the_schema_could_never_give_is_refused(tmp_path, fields, message):
    (tmp_path / "labels").write_text(json.dumps({"file": "a.pdf", "fields": fields}))
    with pytest.raises(LabelError, match=f"line 1: .*{message}"):
        read_labels(tmp_path / "labels", SCHEMA)


@pytest.mark.parametrize("seed", range(12))
def test_a_shortened_document_keeps_a_whole_printing_of_each_answer(seed):
    quiz = form_quiz(seed, pictured=False) if seed % 2 else bill_quiz(seed, pictured=False)[0]
    some = {name: truth for name, truth in list(quiz.truths.items())[:3] if truth.places}
    short = augmentation.shortened(replace(quiz, truths=some), 30, Random(seed))
    assert len(short.document.lines) < len(quiz.document.lines)
    assert answers(short).keys() == some.keys()
    for name, printings in answers(short).items():
        assert printings
        assert set(printings) <= set(answers(quiz)[name])


def test_a_warped_picture_keeps_its_ink_inside_the_regions():
    document = labelled_quiz({"fields": {}}, [page_of("word")], SCHEMA).document
    pictures = document.pictures.copy()
    pictures[0, 64:96, 288:336] = 0
    regions = np.array([[0.75, 0.125, 0.875, 0.1875]], np.float32)
    warped = augmentation.warped(replace(document, pictures=pictures, regions=regions), Random(1))
    rows, columns = np.nonzero(warped.pictures[0] < 128)
    inked = np.array([columns.min(), rows.min(), columns.max(), rows.max()]) / [384, 512, 384, 512]
    assert not np.allclose(warped.regions, regions, atol=0.01)
    np.testing.assert_allclose(warped.regions[0], inked, atol=0.006)


def test_masked_spans_leave_the_text_and_mostly_the_picture():
    document = form_quiz(1, pictured=True).document
    masked = cloze(document, Random(0))
    text = " ".join(unpack_text(masked.document.text))
    spans = ["<extra_id_" + span.strip() for span in masked.answer.split("<extra_id_")[1:]]
    assert len(spans) > 3
    for sentinel, _, words in (span.partition(" ") for span in spans):
        text = text.replace(sentinel, words)
    assert text == " ".join(unpack_text(document.text))
    assert masked.document.pictures.sum() > document.pictures.sum()
