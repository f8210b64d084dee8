import os
import re
import subprocess
import sys
from collections import Counter, defaultdict
from decimal import Decimal
from itertools import combinations, pairwise

import pytest

from tiltgrid.document.fields import HEADER_FIELDS, TABLES, Kind
from tiltgrid.training.synth import generate
from tiltgrid.training.synth.content.phrasebook import LANGUAGES
from tiltgrid.training.synth.dice import Dice
from tiltgrid.training.synth.generator import compose, mark
from tiltgrid.training.synth.noise import Scanner

KINDS = HEADER_FIELDS | {
    f"{table}.{cell}": kind for table, cells in TABLES.items() for cell, kind in cells.items()
}


@pytest.fixture(scope="module")
def composed():
    return [compose(seed) for seed in range(350)]


@pytest.fixture(scope="module")
def documents(composed):
    return [mark(sheets) for sheets in composed]


def marked_texts(document):
    """The marked pieces of words, by name and row, in reading order."""
    found = defaultdict(list)
    for page, marks in zip(document.pages, document.marks, strict=True):
        words = list(page.words)
        for m in marks:
            assert 0 <= m.start < m.end <= len(words[m.word].text)
            found[m.name, m.row].append(words[m.word].text[m.start : m.end])
    return found


def labels(record):
    found = {(name, None): value for name, value in record["fields"].items() if value}
    for table in TABLES:
        for row, cells in enumerate(record[table]):
            found |= {(f"{table}.{cell}", row): value for cell, value in cells.items()}
    return {key: value if isinstance(value, list) else [value] for key, value in found.items()}


def test_marks_spell_the_record(documents):
    for document in documents:
        marked, labelled = marked_texts(document), labels(document.record)
        assert marked.keys() - {("buyer_name", None)} == labelled.keys() - {("buyer_name", None)}
        for (name, row), values in labelled.items():
            pieces, kind = marked[name, row], KINDS[name]
            for value in values:
                if kind in (Kind.AMOUNT, Kind.NUMBER):
                    assert all(re.fullmatch(r"[-−(]?[\d.,'’]*-?\)?-?|CR", p) for p in pieces)
                    digits = re.sub(r"\D", "", value).strip("0")
                    assert digits in re.sub(r"\D", "", "".join(pieces))
                elif kind is Kind.DATE:
                    assert value[2:4] in "".join(pieces)
                    assert value[8:].lstrip("0") in "".join(pieces)
                elif kind in (Kind.TEXT, Kind.ID):
                    assert set(value.split()) <= set(pieces)
                elif kind is not Kind.CURRENCY:
                    assert value in "".join(pieces)


def test_printed_figures_add_up(composed, documents):
    checked = Counter()
    for sheets, document in zip(composed, documents, strict=True):
        if sheets.bill.careless or sheets.bill.scale > 1:
            continue
        record, sums = document.record, sheets.bill.sums
        amounts = {name for name in record["fields"] if KINDS[name] is Kind.AMOUNT}
        fields = defaultdict(Decimal)
        for name in amounts:
            (value, *_) = labels(record)[name, None]
            fields[name] = Decimal(value)
        if {"net_total", "tax_total", "total"} <= amounts:
            extras = fields["rounding"] + sums.tip
            assert fields["net_total"] + fields["tax_total"] + extras == fields["total"]
            checked["total"] += 1
        for line in record["tax_lines"]:
            if len(line) == 3:
                exact = Decimal(line["base"]) * Decimal(line["rate"]) / 100
                assert abs(exact - Decimal(line["amount"])) < Decimal("0.011")
                checked["tax"] += 1
        rows = record["line_items"]
        if rows and all("amount" in row for row in rows) and not sums.tax:
            changes = abs(fields["shipping_total"]) - abs(fields["discount_total"]) + sums.tip
            added = abs(sum(Decimal(row["amount"]) for row in rows)) + changes + sums.rounding
            assert added == abs(fields["total"])
            checked["rows"] += 1
        for row in rows:
            if {"quantity", "unit_price", "amount"} <= row.keys() and not sums.tax:
                product = Decimal(row["quantity"]) * Decimal(row["unit_price"])
                if not Decimal(row.get("discount", 0)):
                    assert abs(product - Decimal(row["amount"])) <= Decimal("0.005")
                    checked["product"] += 1
    assert min(checked[name] for name in ("total", "tax", "rows", "product")) > 20


def test_careless_bills_do_not_add_up(composed):
    bills = [sheets.bill for sheets in composed]
    for bill in bills:
        sums = bill.sums
        rows_agree = sum(item.amount for item in bill.items) == sums.subtotal
        total_agrees = sums.net + sums.tax + sums.rounding + sums.tip == sums.total
        assert (rows_agree and total_agrees) != bill.careless
    assert 0.05 < sum(bill.careless for bill in bills) / len(bills) < 0.15


def test_currencies_without_decimals_print_the_recorded_total(composed, documents):
    pairs = zip(composed, documents, strict=True)
    whole = [document for sheets, document in pairs if sheets.bill.scale > 1]
    assert whole
    for document in whole:
        total = Decimal(document.record["fields"]["total"])
        printed = re.sub(r"\D", "", "".join(marked_texts(document)["total", None]))
        assert set(printed.split(str(int(total)))) == {""}


def test_names_keep_bringing_new_words(composed):
    names = [sheets.bill.seller.brand.lower().split() for sheets in composed]
    seen = {word for name in names[:-100] for word in name}
    assert sum(not seen.issuperset(name) for name in names[-100:]) > 75


def test_a_language_of_till_slips_prints_nothing_else(composed):
    assert {s.bill.form for s in composed if s.language not in LANGUAGES} == {"receipt"}


def test_a_name_is_listed_before_the_shorter_names_inside_it(documents):
    lists = [document.record["fields"]["seller_name"] or [] for document in documents]
    nested = [(a, b) for names in lists for a, b in combinations(names, 2) if a in b or b in a]
    assert len(nested) > 30
    assert all(second in first for first, second in nested)


def test_words_lie_on_the_page_and_apart(documents):
    for page in (page for document in documents for page in document.pages):
        for word in page.words:
            assert 0 <= word.box.x0 < word.box.x1 <= 1
            assert 0 <= word.box.y0 < word.box.y1 <= 1
            assert not set(word.text) & set("{}>")
        for line in page.lines:
            for left, right in pairwise(line):
                assert left.box.x1 <= right.box.x0 + 1e-6, (left, right)


def test_every_field_language_and_type_occurs(documents):
    names = {m.name for document in documents for marks in document.marks for m in marks}
    assert names == KINDS.keys()
    assert {document.record["language"] for document in documents} > LANGUAGES.keys()
    types = {document.record["type"] for document in documents}
    assert types == {"invoice", "credit_note", "receipt", "other"}
    assert any(len(document.pages) > 1 for document in documents)


def test_marks_follow_their_characters_through_lost_spaces(composed, documents):
    for sheets, clean in zip(composed[:30], documents, strict=False):
        scanner = Scanner(Dice(0))
        scanner.misread = scanner.lost = scanner.plain_letters = 0
        scanner.joined = 1
        noisy = mark(sheets, scanner)
        assert len(noisy.pages[0].text) < len(clean.pages[0].text)
        before, after = (
            {key: sorted("".join(pieces)) for key, pieces in marked_texts(document).items()}
            for document in (clean, noisy)
        )
        assert after == before


def test_a_seed_gives_the_same_document_in_any_process_and_order():
    script = (
        "from tiltgrid.training.synth import generate\n"
        "print(ascii([generate(seed) for seed in range(30)]))"
    )
    environment = os.environ | {"PYTHONHASHSEED": "7"}
    other = subprocess.run(
        [sys.executable, "-c", script], env=environment, capture_output=True, text=True, check=True
    )
    here = [generate(seed) for seed in reversed(range(30))]
    same = other.stdout.strip() == ascii(here[::-1])
    assert same
