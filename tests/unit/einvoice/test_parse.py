import random
import re

import pytest

from tests.unit.einvoice.bills import cii, ubl, zugferd1
from tiltgrid.document.fields import HEADER_FIELDS
from tiltgrid.reading.einvoice import BrokenEinvoiceError, parse

FIELDS = {
    "invoice_number": "R-2026/17",
    "issue_date": "2026-03-04",
    "due_date": "2026-04-03",
    "purchase_order": "PO-9",
    "currency": "EUR",
    "seller_name": "Müller & Söhne",
    "seller_address": "Hofweg 1, 20095 Hamburg, DE",
    "seller_tax_id": "DE136695976",
    "iban": "DE89370400440532013000",
    "bic": "COBADEFFXXX",
    "buyer_name": "Kunde AG",
    "buyer_address": "Ring 2, 50667 Köln, DE",
    "buyer_tax_id": "DE811907980",
    "customer_number": "K-5",
    "shipping_address": "Tor 3, 53111 Bonn, DE",
    "payment_terms": "30 days net",
    "payment_reference": "RF18539007547034",
    "service_start": "2026-02-01",
    "service_end": "2026-02-28",
    "credited_invoice": "R-2026/3",
    "discount_total": "3.00",
    "shipping_total": "5.50",
    "net_total": "100.00",
    "tax_total": "19.00",
    "rounding": "0.02",
    "total": "119.00",
    "prepaid": "20.02",
    "amount_due": "99.00",
}
TAX = {"rate": "19", "base": "100.00", "amount": "19.00"}
LINE = {
    "description": "Screws",
    "product_code": "S-4",
    "quantity": "400",
    "unit": "H87",
    "unit_price": "0.25",
    "discount": "2.50",
    "tax_rate": "19",
    "amount": "97.50",
}
BILL = [FIELDS, TAX, LINE]

every_syntax = pytest.mark.parametrize("write", [ubl, cii, zugferd1])


def values(document):
    rows = (document.fields, *document.tax_lines, *document.line_items)
    return [{name: cell.value for name, cell in row.items()} for row in rows]


@every_syntax
def test_every_field_is_read(write):
    document = parse(write().encode())
    assert values(document) == BILL
    assert HEADER_FIELDS.keys() - document.fields.keys() == {"tip", "withheld_tax"}
    assert {cell.origin for cell in document.fields.values()} == {"xml"}
    assert document.line_items[0]["unit_price"].origin == "derived"


@every_syntax
@pytest.mark.parametrize(
    ("code", "sign", "kind", "decision"),
    [
        ("380", "", "invoice", "approved"),
        ("389", "", "invoice", "approved"),
        ("381", "", "credit_note", "approved"),
        ("380", "-", "credit_note", "approved"),
        ("384", "-", "credit_note", "approved"),
        ("381", "-", "credit_note", "review"),
        ("325", "", "other", "approved"),
    ],
)
def test_type_by_code_or_sign_with_positive_amounts(write, code, sign, kind, decision):
    document = parse(write(code, sign).encode())
    assert (document.type, document.decision, values(document)) == (kind, decision, BILL)


def test_a_ubl_credit_note_needs_no_type_code():
    document = parse(ubl("", root="CreditNote").encode())
    assert (document.type, values(document)) == ("credit_note", BILL)


def test_a_credit_with_its_sign_in_the_price():
    xml = ubl(sign="-").replace(">-400<", ">400<").replace(">25<", ">-25<")
    assert values(parse(xml.encode())) == BILL


@every_syntax
def test_a_line_charge_is_a_negative_discount(write):
    line = parse(write().replace(">false<", ">true<").encode()).line_items[0]
    assert (line["discount"].value, line["discount"].origin) == ("-2.50", "derived")


@every_syntax
def test_the_account_of_a_direct_debit_is_not_the_sellers(write):
    xml = write().replace("DE89 3704 0044 0532 0130 00", "")
    assert "iban" not in parse(xml.encode()).fields


@every_syntax
@pytest.mark.parametrize(
    ("declared", "codec"),
    [
        ("UTF-8", "utf-8-sig"),
        ("UTF-16", "utf-16"),
        ("UTF-16BE", "utf-16-be"),
        ("ISO-8859-1", "latin-1"),
    ],
)
def test_any_encoding(write, declared, codec):
    xml = f'<?xml version="1.0" encoding="{declared}"?>\r\n{write()}'
    assert values(parse(xml.encode(codec))) == BILL


@every_syntax
def test_any_prefix_and_layout(write):
    xml = re.sub(r"\b(cac|cbc|ram|rsm)\b", r"ns_\1", write()).replace("><", ">\n <!-- note --> <")
    assert values(parse(xml.encode())) == BILL


def test_the_minimum_profile_implies_its_prepayment():
    absent = "IncludedSupplyChainTradeLineItem|ApplicableTradeTax|TotalPrepaidAmount|RoundingAmount"
    document = parse(re.sub(rf"<ram:({absent})>.*?</ram:\1>", "", cii()).encode())
    prepaid = document.fields["prepaid"]
    assert (prepaid.value, prepaid.origin, document.line_items) == ("20.00", "derived", ())


def test_a_peppol_envelope():
    envelope = (
        '<StandardBusinessDocument xmlns="http://www.unece.org/cefact/namespaces/'
        'StandardBusinessDocumentHeader"><StandardBusinessDocumentHeader/>{}'
        "</StandardBusinessDocument>"
    )
    assert values(parse(envelope.format(ubl()).encode())) == BILL
    assert parse(envelope.format("<Order/>").encode()) is None


def test_a_large_embedded_attachment():
    attachment = f"<cbc:Note>{'A' * 11_000_000}</cbc:Note></Invoice>"
    assert values(parse(ubl().replace("</Invoice>", attachment).encode())) == BILL


@pytest.mark.parametrize(
    "data",
    [b"", b"%PDF-1.7", b"<Invoice><ID>1</ID></Invoice>", b"<!DOCTYPE html><html>", b"<a><b>"],
)
def test_other_files_are_no_invoice(data):
    assert parse(data) is None


@pytest.mark.parametrize(
    ("xml", "message"),
    [
        (ubl()[:900], "not well-formed"),
        (ubl().replace(">119<", ">119,00<"), "'119,00' as total"),
        (ubl().replace(">119<", ">NaN<"), "'NaN' as total"),
        (cii().replace("20260304", "20260231"), "'20260231' as issue_date"),
        (ubl().replace(">EUR<", ">€<"), "'€' as currency"),
        (ubl().partition(">")[0] + "/>", "neither a number nor a total"),
        (ubl().replace("</Invoice>", "<a/>" * 1_000_000 + "</Invoice>"), "XML tags"),
    ],
    ids=["cut", "comma", "nan", "date", "currency", "empty", "huge"],
)
def test_a_broken_invoice_is_refused_by_name(xml, message):
    with pytest.raises(BrokenEinvoiceError, match=message):
        parse(xml.encode())


def test_entities_are_refused(tmp_path):
    note = tmp_path / "note.txt"
    note.write_text("from another file")
    for entity in ('"inline"', f'SYSTEM "{note.as_uri()}"'):
        xml = f"<!DOCTYPE Invoice [<!ENTITY e {entity}>]>" + ubl().replace("Screws", "&e;")
        with pytest.raises(BrokenEinvoiceError, match="DTD"):
            parse(xml.encode())


ODD_VALUES = [
    "",
    "0",
    "-0",
    "1e999",
    "9" * 18,
    "9" * 60,
    "0." + "0" * 29 + "1",
    "٢٠٢٦",
    "<x/>",
    "&x;",
]


def mutated(xml, rng):
    for _ in range(rng.randint(1, 4)):
        leaf = rng.choice(list(re.finditer(r"(<[^/<>]+>)([^<>]*)(</[^<>]+>)", xml)))
        changed = rng.choice(["", leaf[0] * 2, leaf[1] + rng.choice(ODD_VALUES) + leaf[3]])
        xml = xml[: leaf.start()] + changed + xml[leaf.end() :]
    data = bytearray(xml.encode())
    if rng.random() < 0.3:
        start = rng.randrange(rng.choice([200, len(data)]))
        data[start : start + rng.randint(0, 9)] = rng.randbytes(rng.randint(0, 4))
    return bytes(data)


@every_syntax
def test_mutated_xml_gives_a_result_or_a_named_error(write):
    rng, xml, outcomes = random.Random(3), write(), set()
    for _ in range(400):
        try:
            outcomes.add(type(parse(mutated(xml, rng))).__name__)
        except BrokenEinvoiceError:
            outcomes.add("refused")
    assert outcomes == {"Document", "NoneType", "refused"}
