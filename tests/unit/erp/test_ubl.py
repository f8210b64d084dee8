import re
from dataclasses import replace
from decimal import Decimal

import pytest
from lxml import etree

from tests.unit.erp.bills import IBAN, KINDS, bill, cells, payable, plain, row
from tests.unit.erp.rules import RULES, violations
from tiltgrid.document.amounts import negated, number_in
from tiltgrid.document.extraction import Document
from tiltgrid.erp import ubl
from tiltgrid.erp.ubl.lines import units
from tiltgrid.payables.master_files.records import Company, Vendor
from tiltgrid.reading.einvoice import parse
from tiltgrid.training.synth.generator import compose
from tiltgrid.training.synth.record import make_record

SAME = ("invoice_number", "issue_date", "due_date", "purchase_order", "currency", "seller_name")
SAME += ("seller_tax_id", "buyer_name", "buyer_tax_id", "payment_reference", "credited_invoice")


def values(row):
    return {name: cell.value for name, cell in row.items()}


def contents(document):
    tables = (document.tax_lines, document.line_items)
    return document.type, values(document.fields), *([*map(values, rows)] for rows in tables)


def exported(document, **booking):
    """What is read back, after the official checks."""
    xml = ubl.write(payable(document, **booking))
    assert violations(xml) == []
    return parse(xml)


def lacks(document):
    with pytest.raises(ubl.IncompleteBillError) as refused:
        ubl.write(payable(document))
    return refused.value.lacks


def assert_same_bill(read, document):
    fields, back = document.fields, read.fields
    assert (read.type == "credit_note") == (document.type == "credit_note")
    assert {n: back[n].value for n in SAME if n in back} == {
        n: fields[n].value for n in SAME if n in fields
    }
    total = number_in(back, "total")
    assert number_in(fields, "total") in (total, total + (number_in(back, "rounding") or 0))
    assert number_in(fields, "tax_total") in (None, number_in(back, "tax_total"))
    assert len(read.line_items) == len(document.line_items)


def texts(xml, name):
    return [element.text for element in etree.fromstring(xml).iterfind(f".//{name}")]


@pytest.mark.parametrize("kind", KINDS)
def test_a_bill_passes_the_rules_and_reads_back(kind):
    read = exported(KINDS[kind])
    assert_same_bill(read, KINDS[kind])
    assert contents(parse(ubl.write(payable(read)))) == contents(read)


def test_every_field_reads_back():
    rows = [row("90.00", "19", "2", "50.00", discount="10.00", product_code="A-7", unit="HUR")]
    document = bill(
        *("101.15", "16.15", rows, [("19", "85.00", "16.15")]),
        **{"due_date": "2026-04-03", "purchase_order": "PO-7", "iban": IBAN, "bic": "COBADEFFXXX"},
        **{"buyer_tax_id": "DE811907980", "customer_number": "0042", "payment_terms": "30 days"},
        **{"payment_reference": "RF18 5390", "service_start": "2026-02-01"},
        **{"service_end": "2026-02-28", "discount_total": "10.00", "shipping_total": "5.00"},
        **{"net_total": "85.00", "prepaid": "1.15", "amount_due": "100.00"},
        shipping_address="Lagerweg 3 21079 Hamburg",
    )
    kind, fields, *tables = contents(document)
    fields |= {name: f"{fields[name]}, DE" for name in fields if name.endswith("address")}
    assert contents(exported(document, pay_to_iban=IBAN)) == (kind, fields, *tables)


def test_the_rules_can_fail():
    xml = ubl.write(payable(plain())).replace(b">119.00<", b">119.01<")
    assert "BR-CO-15" in violations(xml)


def test_generated_bills_pass_the_rules_or_name_what_they_lack():
    def first(row):
        return cells({n: v[0] if isinstance(v, list) else v for n, v in row.items()})

    passed = 0
    for record in (make_record(compose(seed)) for seed in range(120)):
        document = Document(
            type=record["type"],
            fields=first(record["fields"]),
            tax_lines=tuple(map(first, record["tax_lines"])),
            line_items=tuple(map(first, record["line_items"])),
        )
        if (number_in(document.fields, "total") or 0) < 0:
            document = negated(document)
        try:
            read = exported(document, vendor_id="V-1")
        except ubl.IncompleteBillError:
            continue
        assert_same_bill(read, document)
        passed += 1
    assert passed >= 15


@pytest.mark.parametrize("verified", [True, False])
def test_only_a_confirmed_account_is_the_one_to_pay(verified):
    document = plain(iban=IBAN, bic="COBADEFFXXX", payment_reference="R-1001")
    sent = payable(document, iban_verified=verified, pay_to_iban=IBAN if verified else None)
    xml = ubl.write(sent)
    assert (IBAN.encode() in xml) == (b"COBADEFFXXX" in xml) == verified
    assert texts(xml, "{*}Note") == [f"iban_verified: {str(verified).lower()}"]
    assert violations(xml) == []


def test_all_that_is_missing_is_listed():
    document = bill(
        *("119.00", "19.00", [row("80.00", description=None)]),
        **dict.fromkeys(("invoice_number", "seller_tax_id", "buyer_name", "buyer_address")),
    )
    assert lacks(document) == (
        "the invoice number",
        "the seller's tax number",
        "the buyer's name",
        "the buyer's address with its country",
        "a description in line 1",
        "lines that add up to its total of 119.00; they come to 80.00",
    )


@pytest.mark.parametrize(
    ("document", "lack"),
    [
        (bill("119.00", "19.00", []), "a line item"),
        (bill(None, None, [row("1.00")]), "the total"),
        (replace(plain(), type="other"), "the type of"),
        (plain(currency="DEM"), "a currency in use"),
        (plain(service_start="2026-03-02", service_end="2026-03-01"), "a service period"),
        (bill("172.50", "22.50", [row("100.00"), row("50.00")]), "a tax rate for each line"),
        (bill("2.30", "0.30", [row("2.00")]), "a tax rate for each line"),
        (bill("1.005", None, [row("1.005")], currency="KWD"), "amounts with at most two"),
        (bill("104.00", "19.00", [row("100.00")], withheld_tax="15.00"), "a total from which"),
        (bill("9.00", None, [row("9.00")], buyer_address="1 Main St"), "the buyer's address"),
    ],
)
def test_nothing_is_invented(document, lack):
    (found,) = lacks(document)
    assert found.startswith(lack)


def test_master_data_fills_in_the_parties():
    document = plain(seller_tax_id=None, buyer_name=None, buyer_address=None)
    company = Company(id="1", names=["Harbour Books BV"], address="Kade 1, Delft, NL")
    vendor = Vendor(id="7", names=["Quillfeather"], tax_ids=["DE136695976"])
    read = values(parse(ubl.write(payable(document), company, vendor)).fields)
    assert (read["buyer_name"], read["buyer_address"]) == (company.names[0], company.address)
    assert read["seller_tax_id"] == "DE136695976"


@pytest.mark.parametrize(
    ("fields", "category", "countries"),
    [
        ({"buyer_tax_id": "FR40303265045", "buyer_address": None}, "AE", ["DE", "FR"]),
        ({"buyer_address": "Via Roma 1, Monza, Italia"}, "E", ["DE", "IT"]),
        ({"seller_tax_id": "215/5700/1234"}, "E", ["DE", "DE"]),
        (
            {"seller_tax_id": None, "seller_address": "1 Elm St, Fresno, CA 93650"}
            | {"buyer_tax_id": "DE811907980"},
            "O",
            ["US", "DE"],
        ),
    ],
)
def test_a_bill_without_tax(fields, category, countries):
    xml = ubl.write(payable(bill("100.00", None, [row("100.00")], **fields), vendor_id="V-1"))
    assert violations(xml) == []
    assert texts(xml, "{*}TaxCategory/{*}ID") == [category]
    assert texts(xml, "{*}IdentificationCode") == countries


def test_two_taxes_on_one_base_make_one_rate():
    read = exported(bill("118.00", None, [row("100.00")], [("9", "100.00", "9.00")] * 2))
    assert contents(read)[2] == [{"rate": "18", "base": "100.00", "amount": "18.00"}]


def test_what_does_not_fit_a_field_is_not_rounded_or_lost():
    rows = [row("119.00", "19", "3", "39.67", unit="Fuhre", description="<a & b>\x00")]
    xml = ubl.write(payable(bill("119.00", "19.00", rows, invoice_number="9" * 400)))
    assert violations(xml) == []
    assert texts(xml, "{*}PriceAmount") + texts(xml, "{*}BaseQuantity") == ["100.00", "3"]
    assert "Printed: quantity 3, unit price 39.67, amount 119.00, unit Fuhre" in xml.decode()
    read = parse(xml)
    assert read.fields["invoice_number"].value == "9" * 400
    assert read.line_items[0]["description"].value == "<a & b>\ufffd"


def test_a_bill_that_asks_for_less_than_its_total_is_not_paid_in_full():
    read = exported(plain(amount_due="0.00"))
    assert number_in(read.fields, "prepaid") == Decimal("119.00")
    assert number_in(read.fields, "amount_due") == 0


def test_every_unit_is_in_the_official_list():
    listed = re.search(r"' (10 11 13 [^']*) '", RULES.read_text("utf-8"))[1].split()
    assert set(units().values()) <= set(listed)
