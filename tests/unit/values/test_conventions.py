import random

import pytest

from tiltgrid.extraction.values import currencies, dates, identifiers, mentions, numbers
from tiltgrid.extraction.values.conventions import Conventions, infer


@pytest.mark.parametrize(
    ("text", "country"),
    [
        ("USt-IdNr. DE136695976 Danke", "DE"),
        ("IBAN NL91 ABNA 0417 1643 00", "NL"),
        ("Wien, Österreich", "AT"),
        ("Portland, OR 97201", "US"),
        ("PORTLAND OR 97201", "US"),
        ("Ottawa ON K1A 0B1", "CA"),
        ("Sydney NSW 2000", "AU"),
        ("Tel +46 8 123 456 78", "SE"),
        ("www.example.dk", "DK"),
        ("GSTIN CGST 9%", "IN"),
        ("Razem 12,00 zł", "PL"),
        ("11/25/2026 Total $4.00", "US"),
        ("11/25/2026 HST Total $4.00", "CA"),
        ("11/05/2026 Total $4.00", None),
        ("Indie pale ale", None),
        ("Rechnung Summe", None),
        ("Turkey sandwich $4.00 www.example.io", None),
        ("Order ID 12345 NO 54321", None),
        ("", None),
    ],
)
def test_country(text, country):
    assert infer(text).country == country


def test_the_seller_outweighs_the_buyer():
    seller = "Austin, TX 78701"
    page = f"{seller}\nBill to: Hauptstraße 1, 10115 Berlin, Germany, DE136695976"
    assert infer(page, seller).country == "US"


def test_a_street_that_is_named_after_a_country_is_not_in_it():
    seller = "Calle Canada 522, Col. Robles, C.P. 89660 Zapopan"
    assert infer(f"Lemus S.A. de C.V.\n{seller}\nTotal $ 4.00", seller).country == "MX"


def test_nothing_is_assumed():
    assert infer("Total 12") == Conventions()


def test_any_text_is_read_without_an_error():
    rng = random.Random(7)
    pieces = [*"0123456789" * 3, *".,'/-: \n()%€$O²٣½İß", "März", "DE", "kr", "CR", "2026", "000"]
    for _ in range(3000):
        text = "".join(rng.choices(pieces, k=rng.randint(0, 24)))
        conventions = infer(text)
        assert all(value.is_finite() for value in numbers.readings(text, conventions))
        assert all(dates.readings(text[start:end]) for start, end in dates.find(text))
        currencies.resolve(text, text, conventions)
        identifiers.tax_id_is_valid(identifiers.tax_id(text))
        identifiers.iban(text)
        mentions.amounts(text)
