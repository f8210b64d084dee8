from decimal import Decimal

import pytest

from tiltgrid.extraction.values.conventions import Conventions, infer
from tiltgrid.extraction.values.numbers import readings


def values(*texts):
    return tuple(map(Decimal, texts))


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("1.234,50", "1234.50"),
        ("1,234.50", "1234.50"),
        ("1'234.50", "1234.50"),
        ("1’234.50", "1234.50"),
        ("1 234,50", "1234.50"),
        ("1\u202f234,50", "1234.50"),
        ("1,23,456.00", "123456"),
        ("12,-", "12"),
        ("Fr. 12.–", "12"),
        ("1.234,--", "1234"),
        ("Rs. 1,500/-", "1500"),
        ("1,591,600", "1591600"),
        (".50", "0.5"),
        ("Rs.50", "50"),
        ("0,459", "0.459"),
        ("1,23456", "1.23456"),
        ("1234.567", "1234.567"),
        ("1,234.500", "1234.5"),
        ("12€50", "12.50"),
        ("19 %", "19"),
        ("(19%)", "19"),
        ("2,5 m²", "2.5"),
        ("Total ----- 5.00", "5"),
    ],
)
def test_a_form_that_settles_the_number(text, value):
    assert readings(text) == values(value)


@pytest.mark.parametrize(
    "text",
    ["25.00 CR", "25.00CR", "(25.00)", "($25.00)", "25.00-", "−25.00", "-€25", "€-25", "25,00 €-"],
)
def test_negative(text):
    assert readings(text) == values("-25")


@pytest.mark.parametrize(
    "text",
    [
        "1.234.50",
        "1,234,50",
        "1234, 50",
        "1234,5 0",
        "1234,50A",
        "RM1234.50",
        "1234,50 1",
        "1234.5O",
    ],
)
def test_what_ocr_makes_of_a_number(text):
    assert readings(text) == values("1234.50")


def test_a_lost_decimal_mark_is_left_open():
    assert readings("12 50") == values("12.50", "1250")


@pytest.mark.parametrize("text", ["", "Total", "-", "12.03.2024", "03/04/26", "12:30", "9" * 40])
def test_no_number(text):
    assert readings(text) == ()


@pytest.mark.parametrize(
    ("page", "expected"),
    [
        ("Total 1.234", ("1234", "1.234")),
        ("Toner 12,50\nTotal 1.234", ("1234",)),
        ("Diesel 1.234\nTotal 61.70", ("1.234",)),
        ("Fee 12,50\nRate 1.08\nTotal 1.234", ("1234", "1.234")),
        ("Date 01.02.2026 10.30.15\nTotal 1.234", ("1234", "1.234")),
        ("Nasi 75,000\nTea 37.000\nTax 1.234", ("1234",)),
        ("Tea 2.500\nCake 3.000\nTotal KWD 5.500", ("1.234",)),
    ],
)
def test_a_bare_group_of_three_is_settled_by_the_page_or_left_open(page, expected):
    assert readings("1.234", infer(page)) == values(*expected)


def test_both_marks_on_one_page():
    conventions = infer("Net 1.234,50\nUSD 1,333.26")
    assert readings("1.234,50", conventions) == values("1234.50")
    assert readings("1,333.26", conventions) == values("1333.26")


@pytest.mark.parametrize("text", ["75,000", "75.000"])
def test_a_currency_without_decimals(text):
    assert readings(text, Conventions(country="JP")) == values("75000")
