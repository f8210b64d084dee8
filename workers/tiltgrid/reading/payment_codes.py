"""Payment QR codes: the EPC's SEPA credit transfer and the Swiss QR-bill."""

import re
from contextlib import suppress
from datetime import date
from decimal import Decimal

import numpy as np
import zxingcpp
from numpy.typing import NDArray

from tiltgrid.document.extraction import Cell
from tiltgrid.document.page import Box
from tiltgrid.document.part import PaymentCode

# By the number in the third line of an EPC code. A QR-bill has 1 there too.
_CHARSETS = {
    "1": "utf-8",
    "2": "iso8859-1",
    "3": "iso8859-2",
    "4": "iso8859-4",
    "5": "iso8859-5",
    "6": "iso8859-7",
    "7": "iso8859-10",
    "8": "iso8859-15",
}
_SWISS_LINES = 32
_IBAN = re.compile(r"[A-Z]{2}[0-9]{2}[A-Z0-9]{11,30}")
_AMOUNT = re.compile(r"[0-9]{1,12}(?:[.,][0-9]{0,2})?|\.[0-9]{1,2}")
_SWICO_TAG = re.compile(r"/(\d\d)/((?:\\.|[^/\\])*)")


def find(image: NDArray[np.uint8], page_number: int) -> list[PaymentCode]:
    """The payment codes in a grey picture of the page as shown."""
    codes = []
    formats = zxingcpp.BarcodeFormats(zxingcpp.BarcodeFormat.QRCodeModel2)
    for symbol in zxingcpp.read_barcodes(image, formats, try_invert=False):
        box = _box(symbol.position, *image.shape)
        fields = {
            name: Cell(
                value=value, text=None, confidence=1.0, page=page_number, box=box, origin="barcode"
            )
            for name, value in _stated(symbol.bytes).items()
            if value and "\N{REPLACEMENT CHARACTER}" not in value
        }
        if fields:
            codes.append(PaymentCode(page=page_number, fields=fields))
    return codes


def _box(at: zxingcpp.Position, height: int, width: int) -> Box:
    corners = (at.top_left, at.top_right, at.bottom_left, at.bottom_right)
    around = Box.around(Box(*(corner.x / width, corner.y / height) * 2) for corner in corners)
    return Box(*(round(min(max(edge, 0.0), 1.0), 4) for edge in around))


def _stated(payload: bytes) -> dict[str, str]:
    charset = _CHARSETS.get(_lines(payload, "ascii")[2], "utf-8")
    lines = _lines(payload, charset)
    read = {"BCD": _epc, "SPC": _swiss}.get(lines[0])
    fields = read(lines) if read else {}
    iban = fields.get("iban", "").replace(" ", "").upper()
    return fields | {"iban": iban} if _IBAN.fullmatch(iban) else {}


def _lines(payload: bytes, charset: str) -> list[str]:
    """Padded, as empty lines at the end may be left out."""
    text = payload.decode(charset, "replace").lstrip("\ufeff")
    return [line.strip() for line in text.split("\n")] + [""] * _SWISS_LINES


def _epc(lines: list[str]) -> dict[str, str]:
    bic, name, iban, money, _purpose, reference, message = lines[4:11]
    currency = money[:3] if re.match("[A-Z]{3}", money) else ""
    return {
        "bic": bic,
        "seller_name": name,
        "iban": iban,
        "currency": currency,
        "amount_due": _amount(money.removeprefix(currency).strip()),
        "payment_reference": reference or message,
    }


def _swiss(lines: list[str]) -> dict[str, str]:
    return {
        "iban": lines[3],
        "seller_name": lines[5],
        "seller_address": _address(*lines[6:11]),
        "amount_due": _amount(lines[18]),
        "currency": lines[19],
        "buyer_name": lines[21],
        "buyer_address": _address(*lines[22:27]),
        "payment_reference": lines[28],
    } | _swico(lines[31])


def _swico(billing: str) -> dict[str, str]:
    """The optional billing information of a QR-bill, in Swico's S1 syntax."""
    if not billing.startswith("//S1/"):
        return {}
    tags = {tag: re.sub(r"\\(.)", r"\1", text) for tag, text in _SWICO_TAG.findall(billing)}
    fields = {"invoice_number": tags.get("10", "")}
    if re.fullmatch("[0-9]{9}", tags.get("30", "")):
        fields["seller_tax_id"] = f"CHE{tags['30']}"
    with suppress(KeyError, ValueError):
        fields["issue_date"] = date.fromisoformat(f"20{tags['11']}").isoformat()
    return fields


def _address(street: str, number: str, postcode: str, town: str, country: str) -> str:
    # Without a town the address is "combined": two free lines.
    parts = (f"{street} {number}", f"{postcode} {town}") if town else (street, number)
    return (
        ", ".join(part.strip() for part in (*parts, country) if part.strip()) if any(parts) else ""
    )


def _amount(text: str) -> str:
    """Empty or zero leaves the amount to the payer."""
    amount = Decimal(text.replace(",", ".")) if _AMOUNT.fullmatch(text) else 0
    return f"{amount:.2f}" if amount else ""
