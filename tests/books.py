"""Bills made by hand, and books to put them in."""

import json
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from threading import Barrier, Event
from uuid import uuid4

from pydantic import TypeAdapter
from sqlalchemy import text

from tiltgrid.document.extraction import Cell, Document, Reason
from tiltgrid.erp import feed
from tiltgrid.jobs.tables import Job
from tiltgrid.payables import bills, ledger, master_data, revisions
from tiltgrid.payables.edits import Edits
from tiltgrid.payables.master_files.records import RECORDS
from tiltgrid.payables.review import Act
from tiltgrid.payables.typed import Typed

IBAN, OTHER_IBAN = "DE89370400440532013000", "NL91ABNA0417164300"
VAT, OUR_VAT = "DE136695976", "DE811907980"
HEADER = {
    "invoice_number": "R-2026/17",
    "issue_date": "2026-03-04",
    "currency": "EUR",
    "seller_name": "Müller & Söhne GmbH",
    "seller_tax_id": VAT,
    "iban": IBAN,
    "buyer_name": "Kunde AG",
    "net_total": "100.00",
    "tax_total": "19.00",
    "total": "119.00",
}
LINE = {"description": "Toner, black", "quantity": "4", "unit_price": "25.00", "amount": "100.00"}
VENDOR = {"id": "V-1", "names": ["MUELLER UND SOEHNE"], "tax_ids": [VAT], "ibans": [IBAN]}


def cells(values):
    return {
        name: Cell(value=value, text=value, confidence=0.99, origin="bertgrid")
        for name, value in values.items()
        if value is not None
    }


def bill(type="invoice", *, lines=(LINE,), held=(), pages=(1,), **header):
    """None leaves a field out. `held` are the codes of reasons that reading found."""
    return Document(
        type=type,
        pages=pages,
        reasons=tuple(Reason(code, "As read.") for code in held),
        fields=cells(HEADER | header),
        line_items=tuple(map(cells, lines)),
    )


def numbered(number):
    """A bill that has nothing in common with that of another number."""
    seller = {"seller_name": f"Seller {number}", "seller_tax_id": None}
    return bill(invoice_number=f"N{number}", **seller)


def typed(**texts):
    return Edits(fields={name: text and Typed(text=text) for name, text in texts.items()})


def together(*actions):
    """Each action's result or error. They start at the same moment."""
    start = Barrier(len(actions))

    def run(action):
        start.wait()
        return action()

    with ThreadPoolExecutor(len(actions)) as pool:
        futures = [pool.submit(run, action) for action in actions]
    return [future.exception() or future.result() for future in futures]


def written_and_read(books, count, readers=1, limit=100):
    """The ids that eight writers send, and then those that each reader of the feed sees."""
    written = Event()

    def share(first):
        return [str(books.send(numbered(n)).document_id) for n in range(first, count, 8)]

    def write():
        try:
            return [one for ids in together(*(partial(share, n) for n in range(8))) for one in ids]
        finally:
            written.set()

    def read():
        seen, cursor = [], 0
        while True:
            ended = written.wait(0.05)
            events, cursor = feed.read(books.database, cursor, limit)
            seen += [event["document_id"] for event in events]
            if ended and not events:
                return seen

    return together(write, *[read] * readers)


class Books:
    def __init__(self, database):
        self.database = database

    def do(self, function, *arguments, **options):
        with self.database.transaction() as session:
            return function(session, *arguments, **options)

    def sql(self, query):
        with self.database.transaction() as session:
            rows = session.execute(text(query))
            return [dict(row) for row in rows.mappings()] if rows.returns_rows else None

    def new_job(self, source="bill.pdf"):
        job = Job(id=uuid4(), status="succeeded", source=source)
        self.do(lambda session: session.add(job))
        return job.id

    def run(self, job_id, *documents):
        """What the job's result is after a run that has found `documents`."""
        self.do(ledger.record, job_id, [replace(one, document_id=uuid4()) for one in documents])
        return tuple(self.do(revisions.load, [job_id])[job_id])

    def send(self, document, source="bill.pdf"):
        (stored,) = self.run(self.new_job(source), document)
        return stored

    def standing(self, document):
        return self.do(bills.find, document.document_id)

    def newest(self, document):
        return self.do(bills.newest, self.standing(document))

    def act(self, action, document, *arguments, actor="ann", note=None, **options):
        """A review action on the revision that `document` is. Gives the new document."""
        act = Act(document.document_id, document.revision, actor, note)
        return self.do(action, act, *arguments, **options).document

    def erase(self, document, **options):
        self.do(ledger.erase, self.standing(document).job_id, **options)

    def load(self, kind, *records):
        listed = TypeAdapter(list[RECORDS[kind]]).validate_python(records)
        self.do(master_data.replace, kind, listed, "admin")

    def events(self):
        return json.loads(json.dumps(feed.read(self.database, 0, 1000)[0]))

    def told(self):
        return [(event["type"], event["revision"]) for event in self.events()]
