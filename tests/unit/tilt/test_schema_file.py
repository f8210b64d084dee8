import json

import pytest

from tiltgrid.document import schema_file
from tiltgrid.document.schema import Question, ValueType
from tiltgrid.document.schema_file import SchemaError

GOOD = """\
name: waybill
fields:
  number: {type: id, question: What is the waybill's number?}
  größe: {type: number}
  cold:
    type: yes/no
    question: Is it kept cold?
  answer: {type: choice, question: "Signed?", options: [yes, no, 007]}
tables:
  parcels:
    weight: {type: number, question: weight}
"""


def test_a_schema_keeps_its_words_as_written():
    assert schema_file.parse(GOOD.encode()).questions == {
        "number": Question("What is the waybill's number?", ValueType.ID),
        "größe": Question("größe", ValueType.NUMBER),
        "cold": Question("Is it kept cold?", ValueType.YES_NO),
        "answer": Question("Signed?", ValueType.CHOICE, ("yes", "no", "007")),
        "parcels.weight": Question("weight", ValueType.NUMBER, is_column=True),
    }


@pytest.mark.parametrize(
    "saved",
    [
        GOOD.encode("utf-8-sig"),
        GOOD.encode("utf-16"),
        GOOD.replace("\n", "  \r\n").encode(),
        ("---\n# ours\n" + GOOD.replace("type: id", "type: ID")).encode(),
        json.dumps(schema_file.written(schema_file.parse(GOOD.encode())), indent="\t").encode(),
    ],
)
def test_other_ways_to_save_it_give_the_same_schema(saved):
    assert schema_file.parse(saved) == schema_file.parse(GOOD.encode())


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("type: id", "type: money", "line 3: the type 'money' is not one of id, text"),
        ("größe: {type: number}", "größe: {question: size}", "line 4: `größe` needs a `type`"),
        ("größe:", "number:", "line 4: `number` is there twice"),
        ("größe:", "parcels:", "line 4: `parcels` is the name of a table too"),
        ("größe:", "a.b:", "line 4: the name 'a.b' must be"),
        ("    question: Is", "    qestion: Is", "line 7: `cold` has no key 'qestion'"),
        ("    question: Is", "\tquestion: Is", "line 7: this is not YAML"),
        (", options: [yes, no, 007]", "", "line 8: `answer`: A choice needs 2 to 50"),
        ("[yes, no, 007]", "yes", "line 8: `options` must be a list"),
        ("number, question: weight", "yes/no", "line 11: `weight`: A column is read from the page"),
        ("question: weight", 'question: ""', "line 11: `weight`: A question is empty"),
        ("name: waybill\n", "", "line 1: a schema needs a `name`"),
        ("tables:", "table:", "line 9: a schema has no key 'table'"),
        ("question: weight", "question: " + "[" * 50_000, "line 11: this is not YAML: exceeded"),
        (GOOD, "# nothing", "line 1: it is empty"),
        (GOOD, "x" * 100_001, "more than 100,000 bytes"),
    ],
    ids=lambda text: text[:20],
)
def test_a_fault_is_named_with_its_line(old, new, message):
    with pytest.raises(SchemaError, match=r"^ours\.yaml, ") as caught:
        schema_file.parse(GOOD.replace(old, new).encode(), "ours.yaml")
    assert message in str(caught.value)


def test_a_windows_encoding_is_refused_with_its_line():
    with pytest.raises(SchemaError, match="line 4: this is not UTF-8"):
        schema_file.parse(GOOD.encode("cp1252"))
