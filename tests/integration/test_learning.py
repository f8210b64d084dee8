"""From a clerk's corrections to the next bill, and to a new model."""

import io
import json
from itertools import count, islice

import pytest
from reportlab.pdfgen.canvas import Canvas
from typer.testing import CliRunner

from tests.integration.test_deployments import INSTALLED, deploy, roll_back, weights
from tiltgrid.cli.app import commands
from tiltgrid.cli.labels import side_of
from tiltgrid.client import RefusedError
from tiltgrid.training.labels import LabelError


def printed(seller, number):
    """No model can know that the lot is what this buyer books as the order."""
    file = io.BytesIO()
    canvas = Canvas(file)
    lines = [
        (seller, ""),
        ("14 Harbour Road, Leith", ""),
        (f"Invoice number: L-{number}", ""),
        ("Invoice date: 14 March 2026", ""),
        ("Description", "Amount"),
        ("Garden twine", f"{number}.00"),
        ("Total EUR", f"{number}.00"),
        (f"Packed from lot {number + 55000}", ""),
    ]
    for index, (left, right) in enumerate(lines):
        canvas.drawString(72, 760 - 24 * index, left)
        canvas.drawRightString(520, 760 - 24 * index, right)
    canvas.save()
    return file.getvalue()


def read(stack, data):
    (document,) = stack.result(stack.submit(data))["documents"]
    return document


def review(stack, document, seller, number):
    values = {
        "seller_name": seller,
        "invoice_number": f"L-{number}",
        "issue_date": "2026-03-14",
        "currency": "EUR",
        "total": f"{number}.00",
        "purchase_order": str(number + 55000),
    }
    edits = {"fields": {name: {"value": value} for name, value in values.items()}}
    action = "revise" if document["decision"] == "approved" else "approve"
    path = f"/v1/documents/{document['document_id']}/{action}"
    stack.http.post(path, json={"revision": 1, "edits": edits}).raise_for_status()


def test_one_correction_teaches_the_sellers_next_bill(stack):
    seller = "Thistledown Garden Supply Ltd"
    first = read(stack, printed(seller, 101))
    assert "purchase_order" not in first["fields"]
    review(stack, first, seller, 101)
    order = read(stack, printed(seller, 102))["fields"]["purchase_order"]
    assert (order["value"], order["origin"]) == ("55102", "memory")


def test_reviewed_bills_are_exported_trained_on_deployed_and_rolled_back(stack, tmp_path):
    def run(*arguments):
        service = {"TILTGRID_URL": stack.url, "TILTGRID_API_KEY": stack.state.api_key}
        words = list(map(str, arguments))
        result = CliRunner().invoke(commands, words, env=service, catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.stdout

    seller, numbers = "Marram Rope Works Ltd", count(200)
    for side, wanted in (("train.jsonl", 3), ("held-back.jsonl", 10)):
        files = ((number, printed(seller, number)) for number in numbers)
        for number, data in islice((one for one in files if side_of(one[1]) == side), wanted):
            review(stack, read(stack, data), seller, number)
    run("labels", tmp_path)
    train, held_back, tuned = (tmp_path / n for n in ("train.jsonl", "held-back.jsonl", "tuned"))
    run("train", train, "--out", tuned, "--start", "shipped", "--steps", 2, "--real-share", 1)

    leaked = tmp_path / "leaked.jsonl"
    leaked.write_text(held_back.read_text() + train.read_text())
    with pytest.raises(LabelError, match="was trained on"):
        run("model", "deploy", tuned, leaked)

    blind = deploy(stack.http, weights(0)).raise_for_status().json()["live"]
    try:
        name = run("model", "deploy", tuned, held_back).splitlines()[-1].split()[0]
        assert read(stack, printed(seller, next(numbers)))["model"] == name
        with pytest.raises(RefusedError, match="no better"):
            run("model", "deploy", tuned, held_back)
        assert run("model", "rollback") == f"{blind} is live\n"
        listed = map(json.loads, run("model", "list", "--format", "jsonl").splitlines())
        states = {row["name"]: row["state"] for row in listed}
        assert [states[n] for n in (name, blind, INSTALLED)] == ["rolled back", "live", "replaced"]
        assert name in run("model", "list")
    finally:
        while (live := stack.http.get("/v1/models").json()["live"]) != INSTALLED:
            roll_back(stack.http, live).raise_for_status()
