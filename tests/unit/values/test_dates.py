from datetime import date

import pytest

from tiltgrid.extraction.values.conventions import Conventions, infer
from tiltgrid.extraction.values.dates import find, readings

MARCH_4, APRIL_3 = date(2026, 3, 4), date(2026, 4, 3)


@pytest.mark.parametrize(
    "text",
    [
        "2026-03-04",
        "2026-03-04T10:15:00",
        "2026/3/4",
        "04.03.2026",
        "4. 3. 26",
        "04,03.2026",
        "O4.O3.2026",
        "4th March 2026",
        "4th of March, 2026",
        "Wed, March 4, 2026",
        "4. März 26",
        "4. Marz 2026",
        "4 Mrz 2026",
        "mar 4 de marzo de 2026",
        "4 de março de 2026",
        "mercredi 4 mars 2026",
        "4 maart 2026",
        "4 marca 2026 r.",
        "4. maaliskuuta 2026",
        "2026. március 4.",
        "2026年3月4日",
        "20260304",
        "04MAR26",
        "04Mar261106AM",
        "04-Mar-2026",
        "Mar4'26",
        "Datum:04.03.202614:35",
        "04.03.2614:35",
        "14:3504.03.2026",
    ],
)
def test_a_form_that_settles_the_date(text):
    assert readings(text) == (MARCH_4,)


@pytest.mark.parametrize(
    "text",
    [
        "March 2026",
        "März 26",
        "03/2026",
        "4 March",
        "31.02.2026",
        "1.234,50",
        "12:30:15",
        "10.1.2.30",
    ],
)
def test_a_missing_part_is_never_filled_in(text):
    assert readings(text) == ()


@pytest.mark.parametrize(
    ("page", "seller", "expected"),
    [
        ("", "", (APRIL_3, MARCH_4)),
        ("Due 17/04/2026", "", (APRIL_3,)),
        ("Due 04/17/2026", "", (MARCH_4,)),
        ("Delivered March 4, 2026", "", (MARCH_4,)),
        ("Due 17/04/2026", "Austin, TX 78701", (APRIL_3,)),
        ("", "Austin, TX 78701", (MARCH_4,)),
        ("", "Leeds LS1 4AP", (APRIL_3,)),
        ("", "Toronto, ON M5V 2T6", (APRIL_3, MARCH_4)),
        ("1. 26,30 Euro", "10115 Berlin", (APRIL_3,)),
        ("", "111 57 Stockholm", (APRIL_3,)),
        ("Total 12.00 €", "", (APRIL_3,)),
        ("Facture TVA", "", (APRIL_3, MARCH_4)),
        ("Rechnung 12,00 €", "", (APRIL_3,)),
        ("From Austin, TX 78701 to Leeds LS1 4AP", "", (APRIL_3, MARCH_4)),
        ("From 17/04/2026 to 04/18/2026", "Leeds LS1 4AP", (APRIL_3, MARCH_4)),
    ],
)
def test_the_order_is_settled_by_other_dates_then_the_country(page, seller, expected):
    assert readings("03/04/2026", infer(f"Date 03/04/2026\n{page}", seller)) == expected


def test_a_date_that_only_one_order_allows_overrules_the_conventions():
    assert readings("25/03/2026", Conventions(day_first=False)) == (date(2026, 3, 25),)


def test_a_short_year_comes_first_where_the_country_writes_it_so():
    assert readings("26-03-04", Conventions(country="SE")) == (MARCH_4,)
    assert readings("26/03/04", infer("26/03/04 HST Toronto")) == (MARCH_4, date(2004, 3, 26))


@pytest.mark.parametrize(("country", "months"), [("PL", [11]), ("HR", [10]), (None, [11, 10])])
def test_a_month_name_that_languages_disagree_on(country, months):
    days = readings("4 listopada 2026", Conventions(country=country))
    assert [day.month for day in days] == months


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("Period 01.03.2026-31.03.2026 12,50", ["01.03.2026", "31.03.2026"]),
        ("Room 12 March 4, 2026 to 6 Mar 26", ["March 4, 2026", "6 Mar 26"]),
        ("Order 20260304 2 x 1,12.50 4 Mars 12.50", []),
    ],
)
def test_find(line, expected):
    assert [line[start:end] for start, end in find(line)] == expected
