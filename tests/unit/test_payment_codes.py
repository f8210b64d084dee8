import numpy as np
import pytest
import zxingcpp

from tiltgrid.reading.payment_codes import find

EPC = "BCD\n002\n1\nSCT\nCOBADEFFXXX\nMüller GmbH\nDE89370400440532013000\nEUR1234.5\n\n\nR-17"
SWISS = "\r\n".join(
    [
        *["SPC", "0200", "1", "CH4431999123000889012"],
        *["S", "Bäckerei AG", "Seeweg", "12", "2501", "Biel", "CH"],
        *[""] * 7,
        *["1949.75", "CHF"],
        *["K", "Kunde SA", "Rue Haute 3", "1003 Lausanne", "", "", "CH"],
        *["QRR", "210000000003139471430009017", "Thanks", "EPD"],
        r"//S1/10/R\/17/11/260304/30/107787577/40/0:30",
    ]
)


def page_with(*payloads):
    page = np.full((1000, 800), 255, np.uint8)
    for index, payload in enumerate(payloads):
        code = zxingcpp.create_barcode(payload, zxingcpp.BarcodeFormat.QRCode)
        square = np.asarray(code.to_image(scale=4, add_quiet_zones=False))
        left = 80 + 360 * index
        page[600 : 600 + len(square), left : left + len(square)] = square
    return page


def values(page):
    return [{name: cell.value for name, cell in code.fields.items()} for code in find(page, 1)]


@pytest.mark.parametrize("turns", range(4))
def test_epc(turns):
    assert values(np.rot90(page_with(EPC.encode()), turns)) == [
        {
            "bic": "COBADEFFXXX",
            "seller_name": "Müller GmbH",
            "iban": "DE89370400440532013000",
            "currency": "EUR",
            "amount_due": "1234.50",
            "payment_reference": "R-17",
        }
    ]


def test_swiss_qr_bill():
    assert values(page_with(SWISS.encode())) == [
        {
            "iban": "CH4431999123000889012",
            "seller_name": "Bäckerei AG",
            "seller_address": "Seeweg 12, 2501 Biel, CH",
            "amount_due": "1949.75",
            "currency": "CHF",
            "buyer_name": "Kunde SA",
            "buyer_address": "Rue Haute 3, 1003 Lausanne, CH",
            "payment_reference": "210000000003139471430009017",
            "invoice_number": "R/17",
            "seller_tax_id": "CHE107787577",
            "issue_date": "2026-03-04",
        }
    ]


def test_a_code_has_its_place_on_the_page():
    [code] = find(page_with(EPC.encode()), 3)
    cell = code.fields["iban"]
    assert (code.page, cell.page, cell.origin) == (3, 3, "barcode")
    assert cell.box[:2] == pytest.approx((0.1, 0.6), abs=0.005)
    assert (cell.box.x1 - 0.1) * 800 == pytest.approx((cell.box.y1 - 0.6) * 1000, abs=2)


def test_the_declared_character_set_and_an_open_amount():
    payload = "BCD\n002\n3\nSCT\n\nŁódź SA\nDE89370400440532013000".encode("iso8859-2")
    assert values(page_with(payload)) == [
        {"seller_name": "Łódź SA", "iban": "DE89370400440532013000"}
    ]


def test_two_codes():
    assert len(values(page_with(EPC.encode(), SWISS.encode()))) == 2


@pytest.mark.parametrize(
    "payloads", [(), (b"https://example.com",), (b"BCD\n002",), (b"SPC\n\xff",)]
)
def test_other_pages_have_none(payloads):
    assert find(page_with(*payloads), 1) == []
