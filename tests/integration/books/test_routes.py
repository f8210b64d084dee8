import csv
import io
import json
from dataclasses import replace
from datetime import date
from decimal import Decimal
from functools import partial

import pytest

from tests.books import IBAN, OTHER_IBAN, VAT, VENDOR, bill, numbered, together, typed
from tests.served import run
from tests.sketches import codes, page_of, values
from tests.unit.einvoice.bills import ubl
from tiltgrid.api.books import models
from tiltgrid.document.fields import HEADER_FIELDS, TABLES
from tiltgrid.erp import approved
from tiltgrid.payables import review
from tiltgrid.reading.einvoice.invoice import parse

UNSURE = ["total_unsure"]
NOBODY = "00000000-0000-0000-0000-000000000000"
VENDORS = f"Vendor ID;Name;VAT number;IBAN\nV-1;Müller & Söhne;{VAT};{IBAN}\n".encode("cp1252")


def got(answer, model=None):
    """The body, which is as the published schema says."""
    assert answer.is_success, answer.text
    if model:
        assert model.model_validate(answer.json()).model_dump().keys() == answer.json().keys()
    return answer.json()


def refused(answer):
    return answer.status_code, answer.json()["code"]


def test_a_clerk_clears_a_bill(books, http):
    page = replace(page_of("Total 119,00"), to_shown=(0, 1, 0, -1, 0, 1))
    held = books.send(replace(bill(total="719.00", held=UNSURE), read_pages=(page,)))
    path = f"/documents/{held.document_id}"
    opened = got(http.get(path), models.Standing)
    assert "total_does_not_add_up" in [r["code"] for r in opened["check"]["document"]["reasons"]]
    word = got(http.get(f"{path}/pages/1/words"), models.Words)["lines"][0][1]
    assert word["box"] == pytest.approx(page.shown(page.lines[0][1].box))

    edits = {
        "fields": {"total": word | {"page": 1}, "due_date": {"text": "soon"}},
        "line_items": [{"row": 0, "cells": {"unit": {"text": "box"}, "quantity": None}}],
    }
    check = got(http.post(f"{path}/check", json={"revision": 1, "edits": edits}), models.Check)
    assert (check["document"]["reasons"], list(check["faults"])) == ([], ["fields.due_date"])
    approve = partial(http.post, f"{path}/approve", headers={"Authorization": "Bearer review"})
    assert refused(approve(json={"revision": 1, "edits": edits})) == (422, "bad_value")
    del edits["fields"]["due_date"]
    done = got(approve(json={"revision": 1, "edits": edits}), models.Standing)
    assert done["document"]["fields"]["total"] == word | {
        "value": "119.00",
        "page": 1,
        "confidence": 1,
        "origin": "human",
        "inferred": False,
    }
    assert refused(approve(json={"revision": 1})) == (409, "stale_revision")

    (event,) = got(http.get("/feed"), models.Feed)["events"]
    assert event["document"] == done["document"]
    got(http.post(f"/events/{event['event_id']}/ack", json={"erp_id": "4711"}), models.Answer)
    last = got(http.get(f"{path}/history"), models.History)["revisions"][-1]
    assert (last["actor"], last["event"]["erp_id"]) == ("the review key", "4711")


def test_each_action_has_its_route(books, http):
    path = f"/documents/{books.send(bill()).document_id}"
    actions = ("revise", "withdraw", "correct", "recheck", "reject", "reopen", "approve")
    for revision, action in enumerate(actions, 1):
        got(http.post(f"{path}/{action}", json={"revision": revision, "note": "Why \0"}))
    changes = [step["change"] for step in got(http.get(f"{path}/history"))["revisions"]]
    assert [change[:5] for change in changes[1:]] == [action[:5] for action in actions]


def test_the_queue_comes_in_pages(books, http):
    held = [str(books.send(bill(invoice_number=n, held=UNSURE)).document_id) for n in "ABCD"]
    books.send(numbered(1))
    first = got(http.get("/documents?limit=2"), models.Listing)
    second = got(http.get(f"/documents?limit=2&after={first['next']}"))
    assert [one["document_id"] for one in first["documents"] + second["documents"]] == held
    assert (first["count"], second["next"]) == (4, None)
    assert got(http.get(f"/documents/{held[1]}/next")) == {"document_id": held[2]}


def test_the_feed_goes_on_from_its_cursor_and_waits(books, http):
    books.send(numbered(1))
    cursor = got(http.get("/feed"))["next"]
    assert got(http.get(f"/feed?after={cursor}")) == {"events": [], "next": cursor}
    waiting = partial(http.get, f"/feed?after={cursor}&wait=60")
    answer, sent = together(waiting, partial(books.send, numbered(2)))
    assert [event["document_id"] for event in got(answer)["events"]] == [str(sent.document_id)]


@pytest.mark.parametrize(
    "body",
    [
        {"json": [VENDOR]},
        {"content": VENDORS},
        {"files": {"file": ("vendors.csv", VENDORS, "application/vnd.ms-excel")}},
    ],
)
def test_master_data_comes_as_json_or_as_a_file(books, http, body):
    got(http.put("/master-data/vendors", json=[{"id": "V-0", "names": ["Replaced"]}]))
    assert got(http.put("/master-data/vendors", **body)) == {"kind": "vendors", "records": 1}
    assert refused(http.put("/master-data/vendors", json=[VENDOR] * 2)) == (422, "bad_master_data")
    for query, ids in {"mül": ["V-1"], "V-1": ["V-1"], IBAN: ["V-1"], "replaced": []}.items():
        found = got(http.get("/master-data/vendors", params={"q": query}))["found"]
        assert [vendor["id"] for vendor in found] == ids
    assert books.newest(books.send(bill())).booking.iban_verified


def test_an_empty_list_holds_every_bill_and_only_an_admin_ends_the_checks(books, http):
    got(http.put("/master-data/vendors", json=[]))
    assert codes(books.send(numbered(1))) == ["unknown_vendor"]
    assert http.delete("/master-data/vendors").status_code == 204
    assert codes(books.send(numbered(2))) == []


def test_an_admin_sets_the_ceiling(books, http):
    got(http.put("/policy", json={"ceiling": "100"}))
    assert (got(http.get("/policy"))["ceiling"], codes(books.send(bill()))) == (
        "100",
        ["over_ceiling"],
    )


def test_a_webhooks_secret_is_shown_once(books, http):
    books.send(bill())
    made = got(http.post("/webhooks", json={"url": "https://erp.invalid/hook"}))
    replayed = http.post(f"/webhooks/{made['id']}/replay", json={"after": "0"})
    listed = http.get("/webhooks")
    assert got(listed) == {"webhooks": [got(replayed)]}
    assert (got(replayed)["waiting"], made["secret"] in listed.text) == (1, False)
    assert http.delete(f"/webhooks/{made['id']}").status_code == 204
    assert got(http.get("/webhooks")) == {"webhooks": []}


@pytest.mark.parametrize("verified", [True, False])
def test_every_export_says_whether_the_account_is_verified(books, http, verified):
    books.load("vendors", VENDOR | {"ibans": [IBAN if verified else OTHER_IBAN]})
    sent = books.send(parse(ubl().encode()))
    if not verified:
        books.act(review.approve, sent, confirm=["bank_account_changed"])
    (event,) = got(http.get("/feed"))["events"]
    (view,) = books.sql("SELECT * FROM approved_bills")
    for row in (event["document"], view):
        assert (row["iban_verified"], row["pay_to_iban"]) == (verified, IBAN if verified else None)
    for rows in ("bills", "lines"):
        (row,) = csv.DictReader(io.StringIO(http.get(f"/export/{rows}.csv").text))
        assert (row["iban_verified"], row["pay_to_iban"]) == (json.dumps(verified), IBAN * verified)
    exported = values(parse(http.get(f"/documents/{sent.document_id}/ubl").content).fields)
    assert (exported["total"], exported.get("iban")) == ("119.00", IBAN if verified else None)


def test_ubl_takes_what_a_receipt_does_not_print_from_master_data(books, http):
    books.load("vendors", VENDOR)
    books.load("companies", {"id": "C-1", "names": ["Kunde AG"], "address": "Ring 1, Wien, AT"})
    sent = books.send(bill("receipt", buyer_name=None, seller_tax_id=None))
    exported = values(parse(http.get(f"/documents/{sent.document_id}/ubl").content).fields)
    assert (exported["buyer_name"], exported["seller_tax_id"]) == ("Kunde AG", *VENDOR["tax_ids"])


def test_views_and_csv_hold_each_approved_bill_once(books, http, monkeypatch):
    monkeypatch.setattr(approved, "_BATCH", 2)
    sent = [books.send(numbered(number)) for number in range(5)]
    books.act(review.withdraw, sent[0])
    books.act(review.revise, sent[1], typed(due_date="2026-05-01"))
    held = books.send(bill(held=UNSURE))
    assert refused(http.get(f"/documents/{held.document_id}/ubl")) == (409, "wrong_state")
    rows = books.sql("""
        SELECT invoice_number, due_date, total, amount, approved_at FROM approved_bills
        JOIN approved_line_items USING (document_id) ORDER BY 1
    """)
    assert list(rows[0].values())[:4] == ["N1", date(2026, 5, 1), Decimal(119), Decimal(100)]

    def exported(**bounds):
        lines = io.StringIO(http.get("/export/bills.csv", params=bounds).text)
        return [row["invoice_number"] for row in csv.DictReader(lines)]

    assert exported() == [row["invoice_number"] for row in rows] == ["N1", "N2", "N3", "N4"]
    revised_at = rows[0]["approved_at"].isoformat()
    assert (exported(since=revised_at), exported(until=revised_at)) == (["N1"], ["N2", "N3", "N4"])


def test_the_views_have_every_field(books):
    books.send(parse(ubl().encode()))
    views = {"bills": HEADER_FIELDS} | TABLES
    for view, names in views.items():
        assert books.sql(f"SELECT * FROM approved_{view}")[0].keys() >= names.keys()


def test_the_original_is_a_download(books, http, context):
    sent = books.send(bill(), source='in/März "1"\r\n.xml')
    path, job_id = f"/documents/{sent.document_id}/original", books.standing(sent).job_id
    assert refused(http.get(path)) == (404, "not_found")
    context.backends.store.put(job_id, io.BytesIO(b"<svg/>"), 6)
    answer = http.get(path)
    context.backends.store.remove(job_id)
    assert (answer.content, answer.headers["content-type"]) == (
        b"<svg/>",
        "application/octet-stream",
    )
    disposition = "attachment; filename*=UTF-8''M%C3%A4rz%20%221%22%0D%0A.xml"
    assert answer.headers["content-disposition"] == disposition


@pytest.mark.parametrize(
    ("method", "path", "scopes"),
    [
        ("GET", "/documents", "read review erp"),
        ("GET", f"/documents/{NOBODY}/original", "read review erp"),
        ("GET", "/export/bills.csv", "read review erp"),
        ("GET", "/master-data/vendors", "read review erp"),
        ("POST", f"/documents/{NOBODY}/approve", "review"),
        ("GET", "/feed", "erp"),
        ("POST", f"/events/{NOBODY}/ack", "erp"),
        ("PUT", "/master-data/vendors", "erp"),
        ("DELETE", "/master-data/vendors", ""),
        ("PUT", "/policy", ""),
        ("GET", "/webhooks", ""),
    ],
)
def test_who_may_call(http, method, path, scopes):
    def status(key):
        return http.request(method, path, headers={"Authorization": f"Bearer {key}"}).status_code

    allowed = [key for key in ("ingest", "read", "review", "erp") if status(key) != 403]
    assert (allowed, status("wrong")) == (scopes.split(), 401)


@pytest.mark.parametrize(
    ("method", "path", "body", "expected"),
    [
        ("GET", f"/documents/{NOBODY}", None, (404, "unknown_document")),
        ("GET", "/feed?after=-1", None, (422, "invalid_request")),
        ("GET", f"/feed?after={10**17}", None, (422, "unknown_cursor")),
        ("POST", f"/events/{NOBODY}/ack", {}, (404, "unknown_event")),
        ("POST", f"/events/{NOBODY}/ack", {"refused": "No."}, (422, "invalid_request")),
        (
            "POST",
            f"/events/{NOBODY}/ack",
            {"refusal": "No.", "erp_id": "1"},
            (422, "invalid_request"),
        ),
        (
            "POST",
            f"/documents/{NOBODY}/approve",
            {"revision": 1, "edits": {"total": "1"}},
            (422, "invalid_request"),
        ),
        ("POST", "/webhooks", {"url": "ftp://erp.invalid"}, (422, "invalid_request")),
        ("PUT", "/policy", {"ceiling": "-1"}, (422, "invalid_request")),
        ("PUT", "/master-data/vendors", [VENDOR | {"ibans": ["DE00"]}], (422, "invalid_request")),
    ],
)
def test_refusals(http, method, path, body, expected):
    assert refused(http.request(method, path, json=body)) == expected


def test_a_huge_body_is_refused(http):
    assert http.put("/policy", content=bytes(5_000_001)).status_code == 413


def test_the_commands(books, url, tmp_path):
    def output(*arguments):
        finished = run(*arguments, url=url, api_key="admin", home=tmp_path)
        assert (finished.returncode, finished.stderr) == (0, "")
        return finished.stdout

    (tmp_path / "vendors.csv").write_bytes(VENDORS)
    assert output("master-data", "vendors", tmp_path / "vendors.csv") == "vendors: 1 loaded\n"
    assert output("webhooks", "add", "https://erp.invalid/hook").startswith("whsec_")
    books.send(bill())
    webhook_id = json.loads(output("webhooks", "list", "--format=jsonl"))["id"]
    output("webhooks", "remove", webhook_id)
    assert books.sql("SELECT 1 FROM webhooks") == []
    (row,) = csv.DictReader(io.StringIO(output("export", "--lines", "--since=2026-01-01")))
    assert (row["vendor_id"], row["line_description"]) == ("V-1", "Toner, black")
