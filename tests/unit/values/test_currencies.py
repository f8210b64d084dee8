import pytest

from tiltgrid.extraction.values.conventions import Conventions
from tiltgrid.extraction.values.currencies import is_currency, of_country, resolve


@pytest.mark.parametrize(
    ("near_total", "page", "country", "expected"),
    [
        ("12,00€", "", None, ("EUR", "€")),
        ("$12.00", "", None, None),
        ("$12.00", "", "DE", None),
        ("$12.00", "", "US", ("USD", "$")),
        ("$12.00", "", "CA", ("CAD", "$")),
        ("$12.00", "All amounts in USD", "CA", ("USD", "$")),
        ("$12.00 AUD", "", "US", ("AUD", "AUD")),
        ("US$ 12.00", "", "SG", ("USD", "US$")),
        ("12,00 kr", "", None, None),
        ("12,00 kr", "", "NO", ("NOK", "kr")),
        ("¥1,200", "", "JP", ("JPY", "¥")),
        ("KWD 1.200", "", None, ("KWD", "KWD")),
        ("RM9.00", "", None, ("MYR", "RM")),
        ("CHF 12.00", "EUR 1.00 EUR 2.00 EUR 3.00", "DE", ("CHF", "CHF")),
        ("$12.00", "EUR 11.00 EUR 11.00", None, None),
        ("12,00", "1,00 zł 2,00 zł 0,70 EUR", None, ("PLN", "zł")),
        ("12,00", "1,00 zł 0,25 EUR", None, None),
        ("12.00", "Total 12.00", "US", None),
        ("12.00", "SHOP SDN BHD\nPEN 2.00 CUP 3.00 Cable 2.50 ft", None, None),
    ],
)
def test_resolve(near_total, page, country, expected):
    assert resolve(near_total, page, Conventions(country=country)) == expected


@pytest.mark.parametrize("token", ["€", "EUR", "eur", "$", "kr.", "zł", "Rp", "(RM)", "US$"])
def test_a_mark(token):
    assert is_currency(token)


@pytest.mark.parametrize("token", ["", "all", "Top", "VAT", "12"])
def test_no_mark(token):
    assert not is_currency(token)


def test_of_country():
    assert [of_country(c) for c in ("CH", "HR", "ZZ", None)] == ["CHF", "EUR", None, None]
