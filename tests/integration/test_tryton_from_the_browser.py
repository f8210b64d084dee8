from decimal import Decimal

from tests import saved_forms
from tests.clerk import Clerk
from tests.tryton_company import COMPANY, SUPPLIER, SUPPLIER_VAT

OUR_NUMBER = "QS-7731"
TEXTS = (
    (30, 280, SUPPLIER["name"]),
    (30, 266, f"VAT ID: {SUPPLIER_VAT}"),
    (240, 230, "Bill to:"),
    (240, 214, COMPANY["name"]),
    (30, 30, f"Please book this as {OUR_NUMBER}"),
    *(text for text in saved_forms.TEXTS if text[2] != saved_forms.SELLER),
)


def test_an_upload_corrected_in_the_browser_is_one_draft_though_the_connector_is_killed(
    trytond, service, browser, tmp_path
):
    original = saved_forms.pdf(lambda canvas: saved_forms.write(canvas, TEXTS))
    (tmp_path / "desk.pdf").write_bytes(original)
    # Holds this bill however well it is read, and none of the smaller ones in other tests.
    service.http.put("/v1/policy", json={"ceiling": "1000"}).raise_for_status()
    scopes = {"name": "ann", "scopes": ["ingest", "read", "review"]}
    key = service.http.post("/v1/keys", json=scopes).json()["key"]

    ann = Clerk(browser, service.url).sign_in(key, "queue")
    ann.upload(tmp_path / "desk.pdf")
    ann.sees("desk.pdf", ".recent")
    (job,) = service.http.get("/v1/jobs?limit=1").json()["jobs"]
    (read,) = service.result(job["id"])["documents"]
    path = f"/v1/documents/{read['document_id']}"
    ann.sees("Succeeded", ".recent tbody tr:first-child")
    ann.click(".recent button")
    assert "over_ceiling" in ann.reasons()
    assert ann.value("fields.invoice_number") != OUR_NUMBER
    lines = service.http.get(f"{path}/pages/1/words").json()["lines"]
    ann.input("fields.invoice_number").click()
    ann.pick(next(word["box"] for line in lines for word in line if word["text"] == OUR_NUMBER))
    shown_total = Decimal(ann.value("fields.total"))
    ann.do("approve")
    ann.until(lambda: service.http.get(path).json()["state"] == "approved")

    with trytond.line() as line, trytond.connector(service, url=line.url) as connector:
        assert line.committed.wait(180)
        connector.kill()
    assert len(trytond.invoices(OUR_NUMBER)) == 1
    assert service.http.get(path).json()["erp_id"] is None
    trytond.connect(service)

    (draft,) = trytond.invoices(OUR_NUMBER)
    assert (draft["state"], draft["party."]["code"]) == ("draft", SUPPLIER["code"])
    assert draft["total_amount"] == shown_total == 1190
    assert [one["data"] for one in draft["attachments"]] == [original]
    assert not trytond.invoices(saved_forms.NUMBER)
    ann.open(f"bills/{read['document_id']}")
    ann.sees(f"In the ERP as {draft['id']}.")
    ann.sees("Approved by ann", ".history")
