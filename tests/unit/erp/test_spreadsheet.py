import csv
import json
from itertools import islice, repeat

from tests.unit.erp.bills import IBAN, KINDS, bill, payable, plain, row
from tiltgrid.erp import spreadsheet
from tiltgrid.erp.payable import Payable


def table(lines):
    return list(csv.DictReader("".join(lines).encode().decode("utf-8-sig").splitlines()))


def test_a_payable_reads_back_from_json():
    sent = payable(plain(iban=IBAN), vendor_id="007", iban_verified=True, pay_to_iban=IBAN)
    assert Payable.from_published(json.loads(json.dumps(sent.published()))) == sent


def test_a_row_a_bill_says_which_account_may_be_paid():
    known = payable(plain(iban=IBAN), iban_verified=True, pay_to_iban=IBAN)
    rows = table(spreadsheet.bills([known, payable(plain(iban=IBAN))]))
    assert [(r["total"], r["iban_verified"], r["pay_to_iban"]) for r in rows] == [
        ("119.00", "true", IBAN),
        ("119.00", "false", ""),
    ]


def test_a_row_a_line_and_one_for_a_bill_without_lines():
    rows = table(spreadsheet.lines(map(payable, (KINDS["returned goods"], bill("1.00", None, [])))))
    assert [(r["line"], r["line_amount"], r["total"], r["iban_verified"]) for r in rows] == [
        ("1", "100.00", "95.20", "false"),
        ("2", "-20.00", "95.20", "false"),
        ("", "", "1.00", "false"),
    ]


def test_text_stays_text():
    document = bill("1.00", None, [row("1.00", description='@A1\r\n"x",')], seller_name=" =1+1")
    (found,) = table(spreadsheet.lines([payable(document, vendor_id="-2+3")]))
    assert (found["seller_name"], found["vendor_id"]) == ("' =1+1", "'-2+3")
    assert found["line_description"] == '\'@A1  "x",'


def test_rows_are_written_as_they_come():
    assert len(table(islice(spreadsheet.bills(repeat(payable(plain()))), 5))) == 3
