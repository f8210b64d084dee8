import pytest

from tiltgrid.extraction.values.identifiers import iban, iban_is_valid, tax_id, tax_id_is_valid

GERMAN, DUTCH = "DE89370400440532013000", "NL91ABNA0417164300"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("IBAN: DE89 3704 0044 0532 0130 00 BIC COBADEFF", GERMAN),
        ("IBANDE89370400440532013000BIC", GERMAN),
        ("de89 37O4 OO44 0532 0l30 00", GERMAN),
        ("G829 NW8K 6016 1331 9268 19", "GB29NWBK60161331926819"),
        ("NL91 A8NA 0417 1643 00", DUTCH),
        ("DE89 3704 0044\n0532 0130 00", GERMAN),
        ("Account 532013000", None),
        ("VAT DE136695976", None),
        ("DE98ZZZ09999999999", None),
    ],
)
def test_iban(text, expected):
    assert iban(text) == expected


@pytest.mark.parametrize("printed", ["DE89370400440532013001", "DE893704004405320130"])
def test_a_wrong_iban_is_given_as_printed_and_fails_its_check(printed):
    assert iban(printed) == printed
    assert not iban_is_valid(printed)
    assert iban_is_valid(GERMAN)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("USt-IdNr.: DE 136 695 976", "DE136695976"),
        ("USt-IdNr.DE136695976,", "DE136695976"),
        ("N° TVA intracommunautaire FR 4O 303 265 045", "FR40303265045"),
        ("VAT Reg. No. GB 980 7806 84 Registered office", "GB980780684"),
        ("CIF:B-58378431", "B-58378431"),
        ("NIP8567346215", "8567346215"),
        ("St.-Nr. 201/113/40209", "201/113/40209"),
        ("NO 995 525 828 MVA", "NO995525828MVA"),
        ("ATU 13585627", "ATU13585627"),
    ],
)
def test_tax_id(text, expected):
    assert tax_id(text) == expected


@pytest.mark.parametrize(
    ("value", "valid"),
    [
        ("DE136695976", True),
        ("DE136695977", False),
        ("ATU13585627", True),
        ("CHE-107.787.577 IVA", True),
        ("CHE107787577", True),
        ("CHE107787578", False),
        ("NO995525828MVA", True),
        ("B-58378431", True),
        ("B-58378432", False),
        ("27AAPFU0939F1ZV", True),
        ("201/113/40209", None),
        ("DE201/113/40209", None),
        ("12-3456789", None),
        ("", None),
    ],
)
def test_tax_id_checksum(value, valid):
    assert tax_id_is_valid(value) is valid
