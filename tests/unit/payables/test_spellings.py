import pytest

from tiltgrid.payables.spellings import has_name, has_tax_id, name_key, number_key


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("Müller & Söhne GmbH", "MUELLER UND SOEHNE", True),
        ("Acme Trading Ltd.", "The ACME Trading Company Limited", True),
        ("Łódź-Bud Sp. z o.o.", "Lodz Bud sp z oo", True),
        ("Café Noël S.A.R.L.", "CAFE NOEL SARL", True),
        ("Straßenbau GmbH & Co. KG", "Strassenbau GmbH + Co KG", True),
        ("株式会社山田", "株式会社 山田", True),
        ("Acme GmbH", "Acme AG", False),
        ("Acme GmbH", "Acme GmbH & Co. KG", False),
        ("Acme North", "Acme South", False),
        ("株式会社山田", "株式会社田中", False),
    ],
)
def test_names(one, other, same):
    assert has_name([one], other) == has_name([other], one) == same


@pytest.mark.parametrize("name", ["AG", "The Company", "SA Power"])
def test_a_name_is_never_all_legal_form(name):
    assert name_key(name)


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("DE136695976", "136 695 976", True),
        ("ATU13585627", "U13585627", True),
        ("CHE-116.281.710 MWST", "CHE116281710", True),
        ("DE136695976", "PT136695976", False),
        ("DE136695976", "36695976", False),
    ],
)
def test_tax_numbers(one, other, same):
    assert has_tax_id([one], other) == has_tax_id([other], one) == same


def test_numbers_are_compared_as_ocr_may_read_them():
    assert number_key("#00IO-25") == number_key("1025") != number_key("10250")
