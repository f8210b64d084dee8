"""Questions and schemas on jobs, with TILT on Triton."""

import csv
import io
import json
from concurrent.futures import ThreadPoolExecutor
from uuid import UUID

import numpy as np
import pytest
from PIL import Image

from tests.served import EXAMPLES, bill, problem, run
from tests.sketches import page_of
from tests.waybill import FIELDS, GOODS, SCHEMA, waybill
from tiltgrid.document.flat import values
from tiltgrid.document.schema import Question
from tiltgrid.extraction.asking.inputs import tilt_input
from tiltgrid.models.triton import TritonAnswerer
from tiltgrid.reading.tokens import tokenise


def test_a_job_names_a_stored_schema_and_stays_out_of_the_books(stack, tmp_path):
    (tmp_path / "waybill.pdf").write_bytes(waybill())
    (tmp_path / "schema.yaml").write_text(SCHEMA)
    assert run("schemas", "put", tmp_path / "schema.yaml", home=stack.home).stdout == "waybill\n"
    options = ("--schema=waybill", "--question=Who is the shipper?", "--reference=by-schema")
    done = run(
        "submit", tmp_path / "waybill.pdf", *options, "--wait", "--format=csv", home=stack.home
    )
    rows = list(csv.DictReader(done.stdout.splitlines()))
    assert [{"name": r["goods.name"], "weight": r["goods.weight"]} for r in rows] == GOODS
    assert (rows[0]["number"], rows[0]["answer_1"]) == ("WB-40417", "Marrowby Metals Ltd")

    with stack.client() as client:
        (job,) = client.jobs(reference="by-schema")
        client.reprocess(job["id"])
        (again,) = client.result(job["id"])["documents"]
        assert (again["document_id"], again["revision"]) == (rows[0]["document_id"], 2)
        assert (values(again["fields"]), again["schema_name"]) == (FIELDS, "waybill")
        assert stack.http.get(f"/v1/documents/{again['document_id']}").status_code == 404
        client.delete(job["id"])


def test_answers_stay_with_a_bill_through_review(stack):
    with stack.client() as client:
        asked = ["What is the invoice number?", "What is the blood type?"]
        job = client.submit(bill("Q-7719"), "asked.pdf", questions=asked)
        (document,) = client.result(job["id"])["documents"]
    assert [one["answer"] and one["answer"]["value"] for one in document["answers"]] == [
        "Q-7719",
        None,
    ]
    place = f"/v1/documents/{document['document_id']}"
    stack.http.post(f"{place}/reject", json={"revision": 1}).raise_for_status()
    assert stack.http.get(place).json()["document"]["answers"] == document["answers"]


def test_a_job_chooses_its_engine(stack):
    with stack.client() as client:
        job = client.submit((EXAMPLES / "invoice-de.pdf").read_bytes(), "de.pdf", engine="tilt")
        (document,) = client.result(job["id"])["documents"]
        client.delete(job["id"], force=True)
    assert document["model"].startswith("tilt")
    assert document["fields"]["total"]["origin"] == "tilt"


def test_a_page_without_text_can_be_asked(stack):
    picture, file = Image.new("L", (300, 400), 255), io.BytesIO()
    picture.paste(120, (40, 40, 260, 200))
    picture.save(file, "PNG")
    with stack.client() as client:
        job = client.submit(file.getvalue(), "grey.png", questions=["Who signed?"])
        (document,) = client.result(job["id"])["documents"]
    (answer,) = document["answers"]
    assert answer["answer"] is None or answer["answer"]["inferred"]


def test_documents_of_different_callers_share_a_batch_and_keep_their_own_answers(stack):
    def ask(number):
        pages = [page_of("Locker number: 7" + "\nsome words" * number)]
        answerer = TritonAnswerer(stack.servers()["triton_url"], 120)
        return answerer.answer(tilt_input(pages, tokenise(pages)), [Question("Which locker?")])

    def counts():
        metrics = ("nv_inference_count", "nv_inference_exec_count")
        return np.array([stack.triton_count(metric, "tilt") for metric in metrics])

    before = counts()
    with ThreadPoolExecutor(6) as pool:
        together = list(pool.map(ask, range(6)))
    inferences, batches = counts() - before
    assert inferences - batches > 0
    for number, replies in enumerate(together):
        np.testing.assert_allclose(replies.chances, ask(number).chances, atol=0.05)


@pytest.mark.parametrize(
    ("form", "code"),
    [
        ({"schema": "absent"}, "unknown_schema"),
        ({"schema": "waybill", "engine": "bertgrid"}, "bad_question"),
        ({"questions": ["Who?", " "]}, "bad_question"),
        ({"questions": "?" * 301}, "bad_question"),
    ],
)
def test_what_cannot_be_asked_makes_no_job(api, form, code):
    api.put("/v1/schemas/waybill", content=SCHEMA).raise_for_status()
    assert problem(api.post("/v1/jobs", files={"file": b"x"}, data=form)) == (422, code)
    assert api.get("/v1/jobs").json()["jobs"] == []


def test_a_schema_is_checked_replaced_and_kept_while_a_job_needs_it(api, finish):
    place = "/v1/schemas/waybill"
    refused = api.put(place, content=SCHEMA.replace("type: date", "type: day"))
    assert (problem(refused), "line 6" in refused.json()["detail"]) == ((422, "bad_schema"), True)
    assert problem(api.put("/v1/schemas/other", content=SCHEMA)) == (422, "bad_schema")

    definition = api.put(place, content=SCHEMA).json()["definition"]
    del definition["tables"]
    api.put(place, content=json.dumps(definition))
    assert [one["definition"] for one in api.get("/v1/schemas").json()["schemas"]] == [definition]

    job = api.post("/v1/jobs", files={"file": b"x"}, data={"schema": "waybill"}).json()
    assert problem(api.delete(place)) == (409, "schema_in_use")
    finish(UUID(job["id"]))
    assert api.delete(place).status_code == 204
    assert problem(api.get(place)) == (404, "unknown_schema")
