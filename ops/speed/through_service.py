"""The pairs that are timed by the clock, through the commands and the API."""

import statistics
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import cycle, islice
from pathlib import Path

import psutil

from ops.speed.clock import seconds_of
from ops.speed.samples import Row, Samples
from tests.served import Served, einvoice, run
from tiltgrid.document.limits import Limits
from tiltgrid.extraction.isolated import Extractor, Recipe

_SCANS = 20  # one document in so many
_SMALL = 2  # pages
_EINVOICES = 1000


def service(samples: Samples, documents: int) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        folder.chmod(0o755)  # Under root, Postgres runs as another user.
        inbox = _inbox(samples, documents, folder / "inbox")
        alone = seconds_of(run, "extract", inbox, "--format=jsonl")
        with Served(folder / "home") as served:
            yield _latency(samples, served)
            queued = seconds_of(run, "submit", inbox, "--wait", "--format=jsonl", home=served.home)
            rates = [f"{documents / seconds:.2f} a second" for seconds in (queued, alone)]
            yield f"{documents} documents", *rates, f"{alone / queued:.0%}", "85%"
            yield _einvoices(served)
            with served.client() as client:
                client.result(client.submit(samples.digital[0].data, "", questions=["Who?"])["id"])
            used = served.from_each_process(lambda process: [process.memory_full_info().pss])
            used.append(psutil.Process(served.popen.pid).memory_full_info().pss)
            yield (
                "the stack's memory, with TILT loaded",
                f"{sum(used) / 1e9:.2f} GB",
                "",
                "",
                "4 GB",
            )
            for command in (["status"], ["submit", inbox / "0.pdf"]):
                yield _start(*command, home=served.home)


def _inbox(samples: Samples, documents: int, folder: Path) -> Path:
    """The short files, over and over. Their copies are held as duplicates, which is no quicker."""
    folder.mkdir()
    digital, scanned = (
        cycle([sample for sample in files if sample.pages <= _SMALL] or samples.digital)
        for files in (samples.digital, samples.scanned)
    )
    for number in range(documents):
        sample = next(scanned if number % _SCANS == _SCANS - 1 else digital)
        (folder / f"{number}.pdf").write_bytes(sample.data)
    return folder


def _latency(samples: Samples, served: Served) -> Row:
    files = list(islice(cycle(s.data for s in samples.digital if s.pages == 1), 24))
    with closing(Extractor(Recipe(limits=Limits()))) as extractor, served.client() as client:

        def queued(data: bytes) -> None:
            client.result(client.submit(data, "page.pdf")["id"])

        times = [
            (seconds_of(queued, data), seconds_of(extractor.extract, data, lambda: False))
            for data in files
        ][8:]  # The first ones start the processes.
    ours, alone = (f"{1000 * statistics.median(own):.0f} ms" for own in zip(*times, strict=True))
    more = statistics.median(queued - alone for queued, alone in times)
    return "a digital page, upload to result", ours, alone, f"{1000 * more:+.0f} ms", "+100 ms"


def _einvoices(served: Served) -> Row:
    files = [einvoice(number) for number in range(_EINVOICES)]
    with served.client() as client, ThreadPoolExecutor(4) as pool:

        def send_and_fetch() -> None:
            jobs = pool.map(lambda data: client.submit(data, "bill.xml")["id"], files)
            assert not any(result["error"] for result in client.results(list(jobs)))

        rate = _EINVOICES / seconds_of(send_and_fetch)
    return "e-invoices, upload to result", f"{rate:.0f} a second", "", "", "50 a second"


def start() -> Iterator[Row]:
    yield _start("--help")


def _start(*command: object, **settings: object) -> Row:
    seconds = statistics.median(seconds_of(run, *command, **settings) for _ in range(7))
    return f"`{command[0]}`, start to end", f"{seconds:.2f} s", "", "", "0.5 s"
