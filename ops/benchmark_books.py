"""The outbox under concurrent writers, and the books at size, on a private Postgres.

    python -m ops.benchmark_books [outbox] [vendors] [million]

Run it from the repository's root. It exits with an error if an event is lost or doubled.
"""

import statistics
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path

from stdnum.iban import calc_check_digits

from tests.books import Books, bill, written_and_read
from tests.receiver import Receiver, dispatching
from tests.served import eventually
from tiltgrid.api.books import views
from tiltgrid.jobs.database import Database
from tiltgrid.payables import holds, listing, master_data, master_files
from tiltgrid.settings import Settings
from tiltgrid.stack import downloads, postgres
from tiltgrid.stack.state import State
from tiltgrid.stack.supervisor import Supervisor

EVENTS = 5000


@contextmanager
def empty_books() -> Iterator[Books]:
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder)
        state = State.load(home)
        state.choose_private_ports()
        with (
            closing(Supervisor(home, 3600)) as supervisor,
            closing(Database(postgres.url(state))) as database,
        ):
            supervisor.start(postgres.program(downloads.servers(Settings().cache), home, state))
            supervisor.wait_until(database.migrate, 600)
            yield Books(database)


@contextmanager
def timed(what: str) -> Iterator[None]:
    wall, cpu = time.perf_counter(), time.process_time()
    yield
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    print(f"{what}: {wall:.1f} s, with {cpu:.1f} s of CPU outside Postgres", flush=True)


def median(what: str, action: Callable[[], object]) -> None:
    seconds = []
    for _ in range(31):
        started = time.perf_counter()
        action()
        seconds.append(time.perf_counter() - started)
    print(f"{what}: median {statistics.median(seconds) * 1000:.1f} ms", flush=True)


def outbox(books: Books) -> None:
    with Receiver(books) as receiver, dispatching(books.database, 2), timed("all of it"):
        sent, seen = written_and_read(books, EVENTS)
        eventually(lambda: not books.sql("SELECT 1 FROM deliveries LIMIT 1"))
    hooked = [event["document_id"] for event in receiver.accepted]
    print(f"{len(sent)} written; {len(seen)} in the feed; {len(hooked)} verified webhooks")
    if not (len(sent) == EVENTS and Counter(sent) == Counter(seen) == Counter(hooked)):
        sys.exit("An event was lost or doubled")


def vendor_file(count: int) -> bytes:
    def row(number: int) -> str:
        iban = f"DE{calc_check_digits(f'DE00{number:018}')}{number:018}"
        return f"V{number};Seller {number} GmbH;DE{number:09};{iban}\n"

    return ("Vendor ID;Name;VAT number;IBAN\n" + "".join(map(row, range(count)))).encode()


def vendors(books: Books) -> None:
    for count in (10_000, 100_000):
        records = master_files.read("vendors", vendor_file(count))
        books.do(master_data.replace, "vendors", records, "admin")
        document = bill(seller_name="SELLER 777", seller_tax_id=None)
        assert books.do(holds.judge, document, None).booking.vendor_id == "V777"
        median(f"all checks among {count} vendors", partial(books.do, holds.judge, document, None))


def million(books: Books) -> None:
    """Every tenth is in review. Those on the page that is timed have values."""
    for start in range(0, 10**6, 10**5):
        books.sql(f"""
            INSERT INTO bills (id, job_id, revision, state, in_erp)
            SELECT gen_random_uuid(), '{books.new_job()}', 1,
                CASE WHEN n % 10 = 0 THEN 'review' ELSE 'approved' END, false
            FROM generate_series({start + 1}, {start + 10**5}) n
        """)
    held = [books.send(bill(invoice_number=f"N{n}", held=["total_unsure"])) for n in range(50)]
    with books.database.transaction() as session:
        connection = session.connection(execution_options={"isolation_level": "AUTOCOMMIT"})
        connection.exec_driver_sql("VACUUM ANALYZE")

    def page() -> None:
        listed = books.do(lambda s: views.summaries(s, listing.page(s, "review", 10**6, 50)))
        assert len(listed) == len(held)

    median("a page of 50", page)
    median("the count of 100,050", partial(books.do, listing.count, "review"))
    median("the next bill", partial(books.do, listing.next_in_review, held[0].document_id))


if __name__ == "__main__":
    cases = {case.__name__: case for case in (outbox, vendors, million)}
    for name in sys.argv[1:] or cases:
        print(f"== {name}", flush=True)
        with empty_books() as fresh:
            cases[name](fresh)
