"""The web page's calls at a usual size and at ten times that, on a private service.

    python -m ops.benchmark_web

Run it from the repository's root.
"""

import io
import statistics
import tempfile
import time
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pypdf

from ops.benchmark_books import median
from tests.books import LINE, Books, bill
from tests.clerk import Clerk
from tests.firefox import firefox
from tests.served import EXAMPLES, Served
from tiltgrid.jobs.backends import Backends
from tiltgrid.payables import listing
from tiltgrid.reading.files import read

# Bills in review; and the rows and pages of the one that is opened.
SIZES = ((200, 20, 2), (2000, 200, 20))

# Both are timed in the browser, up to the frame that shows the outcome.
OPEN = """
    const [id, done] = arguments, started = performance.now();
    location.hash = `#/bills/${id}`;
    const look = () => document.querySelector(".page.loaded")
      ? setTimeout(() => done(performance.now() - started)) : requestAnimationFrame(look);
    requestAnimationFrame(look);
"""
KEY_PRESS = """
    const [input, done] = arguments, started = performance.now();
    input.value += "x";
    input.dispatchEvent(new Event("input"));
    requestAnimationFrame(() => setTimeout(() => done(performance.now() - started)));
"""


def fill_review(books: Books, held: int) -> None:
    """Only those on the list's first page have values."""
    for number in range(books.do(listing.count, "review"), 50):
        books.send(bill(invoice_number=f"N{number}", held=["total_unsure"]))
    books.sql(f"""
        INSERT INTO bills (id, job_id, revision, state, in_erp)
        SELECT gen_random_uuid(), '{books.new_job()}', 1, 'review', false
        FROM generate_series({books.do(listing.count, "review") + 1}, {held})
    """)


def large_bill(books: Books, backends: Backends, rows: int, pages: int) -> str:
    example, file = (EXAMPLES / "invoice-en.pdf").read_bytes(), io.BytesIO()
    writer = pypdf.PdfWriter()
    for _ in range(pages):
        writer.append(io.BytesIO(example))
    writer.write(file)
    ((page,),) = (part.pages for part in read(example))
    numbers = tuple(range(1, pages + 1))
    boxes = [word.box for word in page.words]
    line = bill(lines=[LINE]).line_items[0]
    lines = tuple(
        {
            name: replace(cell, page=1 + row * pages // rows, box=boxes[(4 * row + n) % len(boxes)])
            for n, (name, cell) in enumerate(line.items())
        }
        for row in range(rows)
    )
    document = bill(invoice_number=f"L{rows}", pages=numbers, held=["total_unsure"])
    words = tuple(replace(page, number=number) for number in numbers)
    job_id = books.new_job()
    backends.store.put(job_id, io.BytesIO(file.getvalue()), len(file.getvalue()))
    (stored,) = books.run(job_id, replace(document, line_items=lines, read_pages=words))
    return str(stored.document_id)


def time_calls(served: Served, document_id: str, rows: int, pages: int) -> None:
    def call(what: str, path: str, body: object = None) -> None:
        method = "POST" if body else "GET"
        median(what, lambda: served.http.request(method, path, json=body).raise_for_status())

    path = f"/v1/documents/{document_id}"
    edits = {"line_items": [{"row": row} for row in range(rows)]}
    edits["line_items"][0]["cells"] = {"amount": {"text": "12.50"}}
    started = time.perf_counter()
    served.http.get(f"{path}/pages/1/image").raise_for_status()
    print(f"the first picture: {time.perf_counter() - started:.2f} s")
    call("the queue", "/v1/queue")
    call("the list", "/v1/documents")
    call("the bill", path)
    call("its history", f"{path}/history")
    call("the last page's picture", f"{path}/pages/{pages}/image")
    call("its words", f"{path}/pages/{pages}/words")
    call("a check", f"{path}/check", {"revision": 1, "edits": edits})
    call("the next bill", f"{path}/next")


def time_browser(clerk: Clerk, document_id: str) -> None:
    opening = []
    for _ in range(7):
        clerk.click("[href='#/rejected']")
        clerk.sees("No rejected bills")
        opening.append(clerk.driver.execute_async_script(OPEN, document_id))
    print(f"opening the bill, up to its picture: median {statistics.median(opening):.0f} ms")
    field = clerk.input("fields.buyer_name")
    presses = [clerk.driver.execute_async_script(KEY_PRESS, field) for _ in range(31)]
    print(f"a key press: median {statistics.median(presses):.0f} ms", flush=True)


def measure(served: Served) -> None:
    with closing(Backends.of(served.settings())) as backends, firefox() as driver:
        books = Books(backends.database)
        clerk = Clerk(driver, served.url).sign_in(served.state.api_key, "rejected")
        for held, rows, pages in SIZES:
            print(f"== {held} bills in review; one with {rows} rows on {pages} pages", flush=True)
            fill_review(books, held)
            document_id = large_bill(books, backends, rows, pages)
            time_calls(served, document_id, rows, pages)
            time_browser(clerk, document_id)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, Served(Path(folder) / "home", workers=1) as stack:
        measure(stack)
