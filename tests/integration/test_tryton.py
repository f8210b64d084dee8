from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from datetime import date
from decimal import Decimal
from uuid import uuid4

import pytest

from tests import tryton_company
from tests.served import eventually
from tests.tryton import PASSWORD
from tests.unit.erp.bills import IBAN, KINDS, bill, cells, payable, plain, row
from tiltgrid.document.errors import UnavailableError
from tiltgrid.erp import ubl
from tiltgrid.erp.tryton import invoices, lookups
from tiltgrid.erp.tryton.rpc import AccessError, OvertakenError, RefusalError

NO_ROWS = {
    "no rows": bill("119.00", "19.00", []),
    "too small to show its rate": bill("2.38", "0.38", [row("2.38")]),
    "rows without their rates": bill(
        "172.50",
        "22.50",
        [row("100.00"), row("50.00")],
        [("19", "100.00", "19.00"), ("7", "50.00", "3.50")],
    ),
}


def fresh(document, **booking):
    """The bill under a new id and number."""
    number = cells({"invoice_number": f"R-{uuid4().hex}"})
    document = replace(document, document_id=uuid4(), fields=document.fields | number)
    return payable(document, **booking)


def revised(earlier, document):
    kept = {"invoice_number": earlier.document.fields["invoice_number"]}
    document = replace(
        earlier.document,
        **{
            "revision": earlier.document.revision + 1,
            "fields": document.fields | kept,
            "tax_lines": document.tax_lines,
            "line_items": document.line_items,
        },
    )
    return replace(earlier, document=document)


def drafts(trytond, sent):
    return trytond.invoices(sent.document.fields["invoice_number"].value)


def booked(trytond, sent):
    made = invoices.draft(trytond.rpc, sent)
    (invoice,) = drafts(trytond, sent)
    assert invoice["id"] == made
    return invoice


def post(trytond, invoice):
    trytond.rpc.call("account.invoice.post", [invoice["id"]])


@pytest.mark.parametrize("kind", KINDS | NO_ROWS)
def test_a_draft_has_the_printed_total_and_tax(trytond, kind):
    document = (KINDS | NO_ROWS)[kind]
    invoice = booked(trytond, fresh(document))
    sign = -1 if document.type == "credit_note" else 1
    assert invoice["state"] == "draft"
    for ours, theirs in (("total", "total_amount"), ("tax_total", "tax_amount")):
        assert sign * invoice[theirs] == Decimal(document.fields[ours].value)
    if kind in KINDS:
        papers = [line for line in invoice["lines."] if line["description"].startswith("Paper")]
        assert len(papers) == len(document.line_items)


def test_the_printed_tax_survives_posting(trytond):
    sent = fresh(KINDS["tax rounded by line"])
    post(trytond, booked(trytond, sent))
    (invoice,) = drafts(trytond, sent)
    assert (invoice["state"], invoice["tax_amount"]) == ("posted", Decimal("0.60"))


def test_master_data_chooses_supplier_account_and_tax(trytond):
    document = bill("107.00", "7.00", [row("100.00", "7")], due_date="2026-04-03")
    booking = {"vendor_id": "V-2", "company_id": "OWN", "account": "6800", "tax_code": "Import 7"}
    invoice = booked(trytond, fresh(document, **booking))
    (line,) = invoice["lines."]
    assert (invoice["party."]["code"], line["account."]["code"]) == ("V-2", "6800")
    assert [tax["name"] for tax in line["taxes."]] == ["Import 7"]
    assert invoice["payment_term_date"] == date(2026, 4, 3)


def test_reverse_charge_is_booked_with_the_vendors_tax_code(trytond):
    invoice = booked(trytond, fresh(KINDS["reverse charge"], tax_code="Reverse charge"))
    assert sorted(tax["amount"] for tax in invoice["taxes."]) == [-19, 19]
    assert invoice["total_amount"] == 100


@pytest.mark.parametrize(
    "document",
    [
        bill("104.00", "19.00", [row("100.00", "19")], withheld_tax="15.00"),
        bill("104.00", None, [row("100.00")], [("19", "100.00", "19.00"), ("15", None, "-15.00")]),
    ],
)
def test_withheld_tax_comes_off_the_total(trytond, document):
    invoice = booked(trytond, fresh(document))
    assert sorted(tax["amount"] for tax in invoice["taxes."]) == [-15, 19]
    assert invoice["total_amount"] == 104


def test_nothing_is_cut_or_rounded(trytond):
    rows = [row("2.50", "19", "0.125", "20.00"), row("97.50", "19", "780000", "0.000125")]
    document = bill("119.00", "19.00", rows, invoice_number="9" * 400 + "'%_\"")
    first, second = booked(trytond, payable(document))["lines."]
    assert (first["quantity"], first["unit_price"]) == (0.125, 20)
    assert (second["quantity"], second["amount"]) == (1, Decimal("97.50"))
    assert "780000 × 0.000125" in second["description"]


def test_an_unconfirmed_account_stays_out_of_tryton(trytond):
    invoice = booked(trytond, fresh(plain(iban="GB29NWBK60161331926819")))
    assert "iban_verified: false" in invoice["comment"]
    assert "GB29" not in str(invoice)


@pytest.mark.parametrize(
    ("document", "booking", "cause"),
    [
        (plain(), {"vendor_id": "V-9"}, "no party with the code V-9"),
        (plain(seller_tax_id=None, seller_name="100%"), {}, "no party named '100%'"),
        (plain(), {"company_id": "X"}, "no company with the code X"),
        (plain(), {"account": "9"}, "no account with the code 9"),
        (plain(), {"account": "1600"}, "Tryton says: "),
        (plain(), {"tax_code": "Sales 19"}, "no purchase tax named 'Sales 19'"),
        (plain(currency="CHF"), {}, "no currency CHF"),
        (plain(issue_date=None), {}, "lacks the issue date"),
        (bill("121.00", "21.00", [row("100.00", "21")]), {}, "no purchase tax of 21%"),
        (bill("107.00", "7.00", [row("100.00", "7")]), {"account": "6800"}, "2 purchase taxes"),
        (bill("174.95", "22.95", [row("102.00"), row("50.00")]), {}, "lacks a tax rate"),
        (bill("1.005", None, [row("1.005")]), {}, "would round 1.005"),
    ],
)
def test_a_refusal_names_its_cause_and_leaves_nothing(trytond, document, booking, cause):
    sent = fresh(document, **booking)
    with pytest.raises(RefusalError, match=cause):
        invoices.draft(trytond.rpc, sent)
    assert not drafts(trytond, sent)


def test_events_count_once_in_any_order(trytond):
    first = fresh(plain())
    second = revised(first, KINDS["two rates"])
    withdrawn = revised(second, KINDS["two rates"])
    made = booked(trytond, first)["id"]
    for sent in (second, first, second):
        invoice = booked(trytond, sent)
        assert (invoice["id"], invoice["total_amount"]) == (made, Decimal("172.50"))
    assert invoices.withdraw(trytond.rpc, withdrawn) == made
    assert booked(trytond, second)["state"] == "cancelled"
    invoices.draft(trytond.rpc, revised(withdrawn, plain()))
    invoices.withdraw(trytond.rpc, withdrawn)
    assert [one["state"] for one in drafts(trytond, first)] == ["cancelled", "draft"]


@pytest.mark.parametrize(("step", "method"), [("draft", "write"), ("withdraw", "cancel")])
def test_an_invoice_is_not_touched_though_posted_at_the_last_moment(trytond, step, method):
    sent = fresh(plain())
    invoice, later = booked(trytond, sent), revised(sent, KINDS["two rates"])
    with (
        ThreadPoolExecutor() as pool,
        trytond.line(f"model.account.invoice.{method}") as line,
        closing(trytond.client(url=line.url)) as slow,
    ):
        line.send.clear()
        attempt = pool.submit(getattr(invoices, step), slow, later)
        assert line.arrived.wait(120)
        post(trytond, invoice)
        posted = drafts(trytond, sent)
        line.send.set()
        line.answer.set()
        assert isinstance(attempt.exception(), OvertakenError)
    with pytest.raises(RefusalError, match="is posted"):
        getattr(invoices, step)(trytond.rpc, later)
    assert drafts(trytond, sent) == posted


def test_a_call_that_timed_out_and_arrives_late_makes_no_second_draft(trytond):
    sent = fresh(plain())
    with trytond.line() as line, closing(trytond.client(url=line.url)) as slow:
        line.send.clear()
        with ThreadPoolExecutor() as pool:
            attempt = pool.submit(invoices.draft, slow, sent)
            assert line.arrived.wait(120)
            made = invoices.draft(trytond.rpc, sent)
            line.send.set()
            line.answer.set()
        assert isinstance(attempt.exception(), OvertakenError)
    assert [one["id"] for one in drafts(trytond, sent)] == [made]


@pytest.mark.parametrize(
    ("changes", "error", "cause"),
    [
        ({"user": "nobody"}, AccessError, "TILTGRID_TRYTON_PASSWORD"),
        ({"user": "visitor"}, AccessError, "may not read account.invoice"),
        ({"database": "other"}, UnavailableError, "URL and database"),
    ],
)
def test_a_wrong_setting_is_no_refusal(trytond, changes, error, cause):
    with closing(trytond.client(**changes)) as client, pytest.raises(error, match=cause):
        lookups.check_rights(client)


def test_a_bill_moves_to_another_of_our_companies(trytond):
    def states(sent):
        return [(one["company"], one["state"]) for one in drafts(trytond, sent)]

    with closing(trytond.client(user="admin")) as admin:
        second = tryton_company.add_company(admin, "SECOND")
        users = [user["id"] for user in admin.search("res.user", [("login", "=", "tiltgrid")])]
        try:
            with pytest.raises(AccessError, match="Company Filter"):
                lookups.check_rights(trytond.rpc)
            admin.call("res.user.write", users, {"company_filter": "all"})
            untaxed = bill("100.00", None, [row("100.00")])
            first = fresh(untaxed, company_id="OWN")
            booked(trytond, first)
            moved = replace(revised(first, untaxed), company_id="SECOND")
            for _ in range(2):
                invoices.draft(trytond.rpc, moved)
            left = (trytond.company, "cancelled")
            assert states(first) == [left, (second, "draft")]
            invoices.withdraw(trytond.rpc, revised(moved, untaxed))
            assert states(first) == [left, (second, "cancelled")]
        finally:
            single = {"companies": [("remove", [second])], "company_filter": "one"}
            admin.call("res.user.write", users, single)
            admin.call(
                "party.party.write",
                [p["id"] for p in admin.search("party.party", [("code", "=", "SECOND")])],
                {"active": False},
            )
            trytond.rpc.company = trytond.company


class Sent:
    """An e-invoice that the service has approved."""

    def __init__(self, service, document=None):
        self.http, sent = service.http, fresh(document or plain(), pay_to_iban=IBAN)
        self.number, self.file = sent.document.fields["invoice_number"].value, ubl.write(sent)
        job = service.post(self.file, "März.xml").raise_for_status().json()
        (document,) = service.result(job["id"])["documents"]
        assert document["decision"] == "approved", document["reasons"]
        self.path = f"/v1/documents/{document['document_id']}"

    def standing(self):
        return self.http.get(self.path).raise_for_status().json()

    def act(self, action, **body):
        body["revision"] = self.standing()["document"]["revision"]
        self.http.post(f"{self.path}/{action}", json=body).raise_for_status()

    def check_is_booked_once(self, trytond):
        (invoice,) = trytond.invoices(self.number)
        assert (invoice["state"], invoice["total_amount"]) == ("draft", 119)
        assert [(a["name"], a["data"]) for a in invoice["attachments"]] == [("März.xml", self.file)]
        assert self.standing()["erp_id"] == str(invoice["id"])
        return invoice


def test_a_connector_killed_after_trytons_commit_leaves_one_draft(trytond, service):
    sent = Sent(service)
    with trytond.line() as line, trytond.connector(service, url=line.url) as connector:
        assert line.committed.wait(180)
        connector.kill()
    assert len(trytond.invoices(sent.number)) == 1
    assert sent.standing()["erp_id"] is None
    trytond.connect(service)
    invoice = sent.check_is_booked_once(trytond)
    assert f"iban_verified: true\npay_to_iban: {IBAN}" in invoice["comment"]


def test_a_timeout_after_trytons_commit_leaves_one_draft(trytond, service):
    sent = Sent(service)
    with trytond.line() as line:
        assert "ReadTimeout" in trytond.connect(service, url=line.url, seconds=5)
    sent.check_is_booked_once(trytond)


def test_two_connectors_make_one_draft_a_bill(trytond, service):
    bills = [Sent(service) for _ in range(3)]
    with trytond.line() as line, ThreadPoolExecutor() as pool:
        line.send.clear()
        line.answer.set()
        first = pool.submit(trytond.connect, service, url=line.url)
        assert line.arrived.wait(180)
        second = pool.submit(trytond.connect, service)
        eventually(lambda: trytond.invoices(bills[0].number), pause=0.5)
        line.send.set()
        assert "refused" not in first.result() + second.result()
    for sent in bills:
        sent.check_is_booked_once(trytond)


def test_an_outage_is_waited_out(trytond, service):
    sent = Sent(service)
    trytond.stop()
    with trytond.connector(service, "--once") as connector:
        try:
            assert "No answer from Tryton" in connector.stdout.readline()
        finally:
            trytond.start()
        assert connector.wait(180) == 0
    sent.check_is_booked_once(trytond)


def test_revisions_withdrawals_and_refusals_reach_both_sides(trytond, service):
    changed, withdrawn = Sent(service), Sent(service)
    refused = Sent(service, bill("121.00", "21.00", [row("100.00", "21")]))
    changed.act("revise", edits={"fields": {"due_date": {"text": "2026-05-06"}}})
    withdrawn.act("withdraw")
    log = trytond.connect(service)
    assert changed.check_is_booked_once(trytond)["payment_term_date"] == date(2026, 5, 6)
    assert [one["state"] for one in trytond.invoices(withdrawn.number)] == ["cancelled"]
    assert not trytond.invoices(refused.number)
    (reason,) = refused.standing()["document"]["reasons"]
    assert "Tryton has no purchase tax of 21%" in reason["message"]
    assert not any(secret in log for secret in (PASSWORD, changed.number, "Quillfeather"))
