from dataclasses import replace

import pytest

from tiltgrid.document.extraction import Cell, Document
from tiltgrid.document.page import Box, Page, Word
from tiltgrid.document.part import PaymentCode
from tiltgrid.extraction.stated import with_einvoice, with_payment_codes

IBAN, OTHER_IBAN = "DE89370400440532013000", "NL91ABNA0417164300"
MISREAD_IBAN = "DE89370400440532018000"
BOX = Box(0.1, 0.1, 0.2, 0.2)
TEXT = """Invoice no. R-2026/17
Order 4711
Net 1 000,00
VAT 190,00
Total 1 190,00 €
IBAN DE89 3704 0044 0532 0130 00"""


def cells(origin, confidence=1.0, **values):
    box = None if origin == "xml" else BOX
    return {
        name: Cell(value=value, text=value, confidence=confidence, box=box, origin=origin)
        for name, value in values.items()
    }


def xml(**changes):
    stated = {
        "invoice_number": "R-2026/17",
        "net_total": "1000.00",
        "tax_total": "190.00",
        "total": "1190.00",
        "iban": IBAN,
    }
    lines = (cells("xml", amount="1000.00"),)
    return Document(type="invoice", fields=cells("xml", **stated | changes), line_items=lines)


def seen(confidence=0.95, **values):
    lines = (cells("bertgrid", amount="999.00"),)
    fields = cells("bertgrid", confidence, **values)
    return Document(type="invoice", model="m", fields=fields, line_items=lines)


def pages(text=TEXT, confidence=1.0):
    lines = (tuple(Word(w, BOX, confidence) for w in line.split()) for line in text.splitlines())
    return [Page(number=1, aspect=0.7, lines=tuple(lines))]


def code(**values):
    return PaymentCode(page=1, fields=cells("barcode", **{"iban": IBAN} | values))


def reasons(document):
    return [reason.code for reason in document.reasons]


@pytest.mark.parametrize(
    "model",
    [
        None,
        seen(invoice_number="4711", total="1000.00", iban=MISREAD_IBAN),
        seen(invoice_number="2026/17", net_total="1000.00", tax_total="190.00", total="190.00"),
    ],
)
def test_a_true_hybrid_is_not_held_whatever_the_model_saw(model):
    document = with_einvoice(xml(), model, pages())
    assert (reasons(document), document.pages) == ([], (1,))
    assert {name: replace(c, box=None) for name, c in document.fields.items()} == xml().fields
    assert document.line_items == xml().line_items


@pytest.mark.parametrize("model", [None, seen(invoice_number="R-2026/17", total="1190.00")])
@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("invoice_number", "R-2026/18"),
        ("invoice_number", "R-2026/1"),
        ("total", "1290.00"),
        ("total", "119.00"),
        ("iban", OTHER_IBAN),
        ("iban", MISREAD_IBAN),
    ],
)
def test_a_page_that_shows_another_value_holds_the_bill(model, name, value):
    document = with_einvoice(xml(**{name: value}), model, pages())
    assert reasons(document) == [f"xml_{name}_differs"]
    assert document.fields[name].value == value
    assert value in document.reasons[0].message


def test_a_number_that_is_on_the_page_only_as_something_else():
    document = with_einvoice(xml(invoice_number="4711"), seen(invoice_number="R-2026/17"), pages())
    assert reasons(document) == ["xml_invoice_number_differs"]


def test_a_total_that_is_on_the_page_only_as_something_else():
    model = seen(net_total="1000.00", tax_total="190.00", total="1190.00")
    assert reasons(with_einvoice(xml(total="1000.00"), model, pages())) == ["xml_total_differs"]


def test_a_page_with_another_total_above_the_same_amount_due():
    page = pages(TEXT.replace("Total 1 190,00", "Total EUR 1 490,00\nDue 1 190,00"))
    assert reasons(with_einvoice(xml(), seen(total="1490.00"), page)) == ["xml_total_differs"]


def test_a_price_for_early_payment_taken_for_the_total():
    page = pages(f"{TEXT}\nWithin 10 days, total 1 166,20")
    assert reasons(with_einvoice(xml(), seen(total="1166.20"), page)) == []


def test_a_malformed_iban_on_the_page_is_still_another_one():
    page = pages(TEXT.replace("DE89 3704 0044 0532 0130 00", "DE12 1234 4321 9876 00"))
    assert reasons(with_einvoice(xml(), None, page)) == ["xml_iban_differs"]


@pytest.mark.parametrize(("confidence", "held"), [(0.9, False), (1.0, True)])
def test_only_ocr_is_forgiven_a_wrong_digit_in_an_iban(confidence, held):
    page = pages(TEXT.replace("0130 00", "0180 00"), confidence)
    assert bool(with_einvoice(xml(), None, page).reasons) is held


@pytest.mark.parametrize(
    "text",
    [
        "",
        "Your e-invoice is attached.",
        TEXT.rpartition("\n")[0],
        f"{TEXT}\nor {OTHER_IBAN}",
        TEXT.replace("1 190,00", "-1,190.00").replace("R-2026/17", "R - 2026 / 17"),
    ],
)
def test_a_page_that_says_less_or_more_does_not_contradict(text):
    assert reasons(with_einvoice(xml(), None, pages(text))) == []


def test_a_page_that_prints_the_amount_due_but_not_the_total():
    page = pages(TEXT.replace("Total 1 190,00", "Paid 200,00 Due 990,00"))
    assert reasons(with_einvoice(xml(amount_due="990.00"), None, page)) == []


def test_the_model_completes_a_profile_without_lines():
    model = seen(total="1190.00", due_date="2026-04-03", tip="5.00")
    document = with_einvoice(replace(xml(), line_items=()), model, pages())
    assert (document.line_items, document.model) == (model.line_items, "m")
    assert document.fields.keys() - xml().fields.keys() == {"due_date"}
    assert (document.fields["total"].origin, document.fields["total"].box) == ("xml", BOX)


@pytest.mark.parametrize(("confidence", "added"), [(0.95, {"currency"}), (0.5, set())])
def test_a_full_profile_takes_only_a_required_field_that_the_model_is_sure_of(confidence, added):
    document = with_einvoice(
        xml(), seen(confidence, currency="EUR", due_date="2026-04-03"), pages()
    )
    assert document.fields.keys() - xml().fields.keys() == added


def test_a_code_fills_and_confirms():
    bill = seen(0.6, total="1190.0", iban=MISREAD_IBAN, seller_name="Müller & Söhne GmbH")
    document = with_payment_codes(bill, [code(amount_due="1190.00", seller_name="Mueller")])
    assert reasons(document) == []
    assert {name: (c.value, c.origin, c.confidence) for name, c in document.fields.items()} == {
        "total": ("1190.0", "bertgrid", 1.0),
        "amount_due": ("1190.00", "barcode", 1.0),
        "iban": (IBAN, "barcode", 1.0),
        "seller_name": ("Müller & Söhne GmbH", "bertgrid", 0.6),
    }


@pytest.mark.parametrize("bill", [xml(), seen(total="1190.00", iban=IBAN)])
@pytest.mark.parametrize(("name", "value"), [("iban", OTHER_IBAN), ("amount_due", "1290.00")])
def test_a_code_that_contradicts_the_bill_holds_it(bill, name, value):
    document = with_payment_codes(bill, [code(**{name: value})], pages())
    assert reasons(document) == [f"payment_code_{name}_differs"]
    assert document.fields["iban"].value == IBAN
    assert "amount_due" not in document.fields


def test_a_code_may_name_another_account_that_the_page_lists():
    listed = pages(f"{TEXT}\nor {OTHER_IBAN}")
    document = with_payment_codes(seen(iban=IBAN), [code(iban=OTHER_IBAN)], listed)
    assert (reasons(document), document.fields["iban"].value) == ([], OTHER_IBAN)


def test_codes_for_instalments_beside_the_one_for_all():
    codes = [code(amount_due="495.00"), code(amount_due="990.00")]
    document = with_payment_codes(seen(total="1190.00", prepaid="200.00"), codes)
    assert (reasons(document), document.fields["amount_due"].value) == ([], "990.00")


def test_two_codes_with_different_accounts_hold_the_bill():
    document = with_payment_codes(seen(), [code(), code(iban=OTHER_IBAN)])
    assert reasons(document) == ["payment_code_iban_differs"]
