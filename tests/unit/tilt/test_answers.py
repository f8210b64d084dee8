"""From the network's replies to values, with a network that says what it is told to."""

import numpy as np
import pytest

from tests.sketches import codes, document, page_of, values
from tiltgrid.document import schema_file
from tiltgrid.extraction.asking import answers
from tiltgrid.extraction.asking.second_opinion import with_second_opinion
from tiltgrid.models.bertgrid.tensors import unpack_text
from tiltgrid.models.tilt.tensors import END, FIRST_TOKEN, NEXT_CELL, NO, NONE, YES, Replies

PAGE = """
Waybill Nr.:WB-77   Shipper Łódź Żagle sp. z o.o.
Loaded 25.03.2026   Value 1 234,50 €   Refund (12,00)
Rope        3     9,50
Sail cloth
in white    1   120,00
Chain             4,00
"""


class Scripted:
    """`script` has, by question, the chance of each first word, or a path of words."""

    model = "scripted"

    def __init__(self, **script):
        self.script = script

    def answer(self, document, questions):
        words = unpack_text(document.text)
        slots = {"|": NEXT_CELL, "yes": YES, "no": NO}
        slots |= {word: FIRST_TOKEN + index for index, word in enumerate(words)}
        chances = np.zeros((len(questions), FIRST_TOKEN + len(words) + 5), np.float32)
        paths = np.full((len(questions), 20), END, np.int32)
        for row, question in enumerate(questions):
            own = slots | {o: FIRST_TOKEN + len(words) + n for n, o in enumerate(question.options)}
            said = self.script.get(question.text, "")
            path = [own[w] for w in (said.split() if isinstance(said, str) else said) if w in own]
            firsts = {own[w]: p for w, p in said.items()} if isinstance(said, dict) else {}
            firsts = firsts or dict.fromkeys(path[:1], 1.0)
            chances[row, list(firsts)] = list(firsts.values())
            chances[row, NONE] = 1 - sum(firsts.values())
            paths[row, : len(path)] = path
        return Replies(chances=chances, paths=paths, path_chances=np.ones(paths.shape, np.float32))


def read(entries, *sketches, **script):
    schema = schema_file.parse(f"{{name: ours, {entries}}}".encode())
    pages = [page_of(sketch, n) for n, sketch in enumerate(sketches or [PAGE], 1)]
    return answers.by_schema(pages, schema, Scripted(**script))


@pytest.mark.parametrize(
    ("kind", "said", "value", "text"),
    [
        ("id", "WB - 77", "WB-77", "WB-77"),
        ("text", "Łódź Żagle sp. z", "Łódź Żagle sp. z", "Łódź Żagle sp. z"),
        ("date", "25.03.2026", "2026-03-25", "25.03.2026"),
        ("amount", "234,50", "1234.50", "1 234,50"),
        ("amount", "12,00", "-12.00", "(12,00)"),
        ("number", "9,50", "9.5", "9,50"),
    ],
)
def test_an_answer_has_the_pages_spelling_and_box(kind, said, value, text):
    found = read(f"fields: {{it: {{type: {kind}}}}}", it=said)
    cell = found.fields["it"]
    assert (cell.value, cell.text, cell.origin, cell.inferred) == (value, text, "tilt", False)
    line = next(line for line in PAGE.splitlines() if text in line)
    assert cell.box.x0 == pytest.approx(line.rindex(text) / 100, abs=0.002)
    assert found.decision == "approved"


def test_what_is_not_of_the_type_is_passed_over_or_absent():
    fields = "fields: {a: {type: date}, b: {type: amount}}"
    found = read(fields, a={"Loaded": 0.7, "25.03.2026": 0.3}, b="Rope")
    assert values(found.fields) == {"a": "2026-03-25"}
    assert codes(found) == ["a_unsure", "b_unsure"]


def test_an_absent_value_is_left_out_and_holds_nothing():
    found = read("fields: {it: {type: text}}")
    assert (found.fields, found.decision) == ({}, "approved")


def test_a_date_with_two_readings_is_not_sure():
    assert codes(read("fields: {it: {type: date}}", "On 03/04/2026", it="03/04/2026")) == [
        "it_unsure"
    ]


def test_choices_and_yes_or_no_are_marked_as_inferred():
    fields = "fields: {a: {type: yes/no}, b: {type: choice, options: [air, sea]}}"
    cells = read(fields, a="no", b="sea").fields
    assert values(cells) == {"a": "no", "b": "sea"}
    assert all(cell.inferred and cell.box is None for cell in cells.values())


def test_columns_with_wrapped_and_empty_cells_make_rows():
    table = "tables: {t: {what: {type: text}, count: {type: number}, price: {type: amount}}}"
    script = {"what": "Rope | Sail cloth in white | Chain", "price": "9,50 120,00 4,00"}
    rows = read(table, count="3 1", **script).tables["t"]
    assert list(map(values, rows)) == [
        {"what": "Rope", "count": "3", "price": "9.50"},
        {"what": "Sail cloth in white", "count": "1", "price": "120.00"},
        {"what": "Chain", "price": "4.00"},
    ]


def test_a_value_is_found_on_the_last_of_very_many_pages():
    cell = read("fields: {it: {type: id}}", *["filler"] * 44, "Seal Z", it="Z").fields["it"]
    assert (cell.value, cell.page) == ("Z", 45)


BILL = """
{seller_name Nordlicht Papier GmbH}
Nr. {invoice_number=0.5 2041}   Kunde 77   {issue_date 14.03.2026}
{d Toner}   {a 119,00}
Gesamt {total 119,00} €
"""


@pytest.mark.parametrize(
    ("said", "reasons"),
    [("2041", []), ("77", ["invoice_number_unsure"]), ({"2041": 0.7}, ["invoice_number_unsure"])],
)
def test_only_a_firm_agreement_settles_a_doubt(said, reasons):
    bill = with_second_opinion(document(BILL), lambda: Scripted(**{"invoice number": said}))
    assert (bill.fields["invoice_number"].value, codes(bill)) == ("2041", reasons)


@pytest.mark.parametrize(
    ("old", "new"), [("=0.5", ""), ("=0.5", "=-1"), ("{a 119,00}", "{a 100,00}")]
)
def test_no_opinion_is_sought_where_it_could_not_approve_the_bill(old, new):
    bill = document(BILL.replace(old, new))
    assert with_second_opinion(bill, lambda: pytest.fail("TILT was loaded")) is bill
