"""From an upload to a webhook and a CSV file, through a real `serve`."""

import csv
import json
from functools import partial
from uuid import uuid4

from tests.receiver import Hook
from tests.served import einvoice, eventually, run


def test_an_approved_bill_reaches_a_webhook_and_the_export(stack):
    command, number = partial(run, home=stack.home), uuid4().hex
    with Hook() as hook:
        hook.secret = command("webhooks", "add", hook.url).stdout.strip()
        (listed,) = map(
            json.loads, command("webhooks", "list", "--format=jsonl").stdout.splitlines()
        )
        try:
            (document,) = stack.result(stack.submit(einvoice(number)))["documents"]
            assert document["decision"] == "approved", document["reasons"]
            (event,) = eventually(lambda: hook.accepted)
        finally:
            command("webhooks", "remove", listed["id"]).check_returncode()
    assert (event["type"], event["document_id"]) == ("approved", document["document_id"])
    assert event["document"]["fields"]["invoice_number"]["value"] == number
    rows = csv.DictReader(command("export").stdout.splitlines())
    assert [row["total"] for row in rows if row["invoice_number"] == number] == [
        document["fields"]["total"]["value"]
    ]
