"""The other ways in, each at a usual size and at ten times that."""

import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing
from itertools import cycle, islice
from pathlib import Path

import pypdf

from ops.benchmark_books import vendor_file
from ops.speed.clock import seconds_of
from ops.speed.samples import Row, Samples
from tests.books import LINE, Books, bill
from tests.served import Served, run
from tiltgrid.jobs.database import Database

_QUESTIONS = [f"What is the {what}?" for what in ("total", "date", "number")]


def doors(samples: Samples) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        folder.chmod(0o755)  # Under root, Postgres runs as another user.

        def ask(pages: int) -> float:
            writer = pypdf.PdfWriter()
            for sample in islice(cycle(s for s in samples.digital if s.pages == 1), pages):
                writer.append(sample.path)
            writer.write(folder / "asked.pdf")
            return seconds_of(run, "ask", folder / "asked.pdf", *_QUESTIONS)

        yield _row("`ask`, start to end", "pages", 2, ask)
        with (
            Served(folder / "home") as served,
            closing(Database(served.servers()["database_url"])) as database,
        ):
            yield from _books(served, Books(database), folder)


def _books(served: Served, books: Books, folder: Path) -> Iterator[Row]:
    def export(*options: str) -> float:
        return seconds_of(run, "export", *options, home=served.home)

    def drain(count: int) -> None:
        cursor = ""
        while count:
            page = served.http.get("/v1/feed", params={"after": cursor}).raise_for_status().json()
            assert page["events"]
            cursor, count = page["next"], count - len(page["events"])

    def ubl(rows: int) -> float:
        stored = books.send(_bill(f"U{rows}", rows))
        path = f"/v1/documents/{stored.document_id}/ubl"
        return min(seconds_of(lambda: served.http.get(path).raise_for_status()) for _ in range(3))

    def vendors(count: int) -> float:
        (file := folder / "vendors.csv").write_bytes(vendor_file(count))
        return seconds_of(run, "master-data", "vendors", file, home=served.home)

    times, sent = {}, 0
    for count in (200, 2000):
        for number in range(sent, sent := count):
            books.send(_bill(f"N{number}", 5))
        times[count] = seconds_of(drain, count), export(), export("--lines")
    for index, work in enumerate(("the feed, 100 a request", "`export`", "`export --lines`")):
        yield _row(work, "bills of 5 rows", 200, {n: t[index] for n, t in times.items()}.get)
    yield _row("a bill as UBL", "rows", 20, ubl)
    yield _row("`master-data vendors`", "records", 10_000, vendors)


def _bill(number: str, rows: int) -> object:
    sums = {"net_total": 100, "tax_total": 19, "total": 119}
    totals = {name: f"{rows * amount}.00" for name, amount in sums.items()}
    return bill(invoice_number=number, buyer_address="Ring 1, Kiel", lines=[LINE] * rows, **totals)


def _row(work: str, unit: str, usual: int, seconds: Callable[[int], float]) -> Row:
    small, large = seconds(usual), seconds(10 * usual)
    sizes = f"{work}: {usual:,} and {10 * usual:,} {unit}"
    return sizes, f"{small:.2f} s, {large:.2f} s", "", f"{large / small:.1f}x", "10x at most"
