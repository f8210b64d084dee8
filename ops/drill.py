"""Sends documents to a throwaway stack while its parts are killed, and then audits the tables.

    python -m ops.drill [DOCUMENTS]

Each fault comes twice: while every worker process is in the middle of a job, and at a random
moment. The stack has default settings, two worker processes, and a second worker with one.
Exits with 1 if a document is lost, doubled or failed, or if work took over 30 s to resume.
"""

import io
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from uuid import uuid4

from sqlalchemy import text

from ops.faults import FAULTS, HUNG_TRITON, Fault
from tests.served import EXAMPLES, TILTGRID, Served, bill, einvoice, environment, eventually
from tiltgrid.client import Client
from tiltgrid.document.errors import UnavailableError
from tiltgrid.jobs.backends import Backends
from tiltgrid.jobs.store import outages

DOCUMENTS, SCANS, RESUME_SECONDS = 2000, 10, 30
SLOTS = 3

_AUDIT = """
    SELECT reference, status, jobs.id,
        (SELECT count(*) FROM documents WHERE job_id = jobs.id) AS results,
        (SELECT count(*) FROM events JOIN bills ON document_id = bills.id
         WHERE job_id = jobs.id) AS events,
        (SELECT min(value) FROM documents JOIN fields ON document_id = documents.id
         WHERE job_id = jobs.id AND name = 'invoice_number') AS number
    FROM jobs WHERE starts_with(reference, :run)
"""


@dataclass(frozen=True)
class Recovery:
    running: int  # Jobs that were running at the fault,
    set_back: int  # and how many of them had to run again.
    new_work_seconds: float  # Until a PDF that was sent after the fault had its result,
    old_work_seconds: float  # and until the running jobs had theirs too.


class Drill:
    def __init__(self, stack: Served, client: Client, backends: Backends) -> None:
        self.stack, self.client, self.backends = stack, client, backends
        self.sent: dict[str, tuple[str, bytes]] = {}
        self._run, self._numbers, self._random = uuid4().hex[:6], count(), random.Random(6)
        client.patience = 600

    def send(self, kind: str, lane: str = "bulk") -> str:
        """Every fifth bulk document goes as a batch's reference, the others as uploads."""
        number = next(self._numbers)
        name = f"{self._run}-{number}"
        scan = EXAMPLES / "receipt-scan.pdf"
        data = {"xml": einvoice, "pdf": bill, "scan": lambda _: scan.read_bytes()}[kind](name)
        self.sent[name] = kind, data
        if lane == "interactive" or number % 5:
            return self.client.submit(data, name, lane=lane, reference=name)["id"]
        eventually(lambda: self._put(name, data), pause=0.5)
        item = {"bucket": "inbox", "key": name, "reference": name}
        return self.client.submit_batch([item])["job_ids"][0]

    def flow(self, kinds: Iterable[str], pause: float = 0.05) -> None:
        for kind in kinds:
            self.send(kind)
            time.sleep(pause)

    def suffer(self, fault: Fault, kinds: list[str], *, held: bool) -> Recovery:
        """Cause `fault` while documents of `kinds` arrive."""
        with ThreadPoolExecutor(1) as pool, ExitStack() as struck:
            with self._holding() if held else ExitStack():
                flowing = pool.submit(self.flow, kinds)
                time.sleep(0.3 if held else self._random.uniform(1, 3))
                running = [job["id"] for job in self.client.jobs(status="running")]
                started = time.monotonic()
                struck.enter_context(fault.strike(self.stack))
            self.client.result(self.send("pdf", "interactive"))
            new_work = time.monotonic() - started
            list(self.client.results(running))
            old_work = time.monotonic() - started
            flowing.result()
        events = ([e["event"] for e in self.client.job(id_)["history"]] for id_ in running)
        set_back = sum("delayed" in history for history in events)
        assert set_back or not (held and fault.sets_jobs_back), f"{fault.name} met no job"
        self.settle()
        return Recovery(len(running), set_back, new_work, old_work)

    def settle(self) -> None:
        def idle() -> bool:
            counts = self.client.queue()["counts"]
            return not counts["queued"] + counts["running"]

        eventually(idle, 900, pause=0.5)
        eventually(self.stack.ready, pause=0.5)

    def audit(self) -> Counter[str]:
        """Each document that was sent, as `sound`, `lost`, `doubled`, `failed` or `mixed up`."""
        with self.backends.database.transaction() as session:
            rows = session.execute(text(_AUDIT), {"run": self._run}).all()
        jobs = Counter(row.reference for row in rows)
        verdicts = Counter(lost=len(self.sent.keys() - jobs.keys()))
        for row in rows:
            kind, data = self.sent[row.reference]
            if jobs[row.reference] > 1 or row.results > 1 or row.events > 1:
                verdicts["doubled"] += 1
            elif row.status != "succeeded" or not row.results:
                verdicts["failed" if row.status == "failed" else "lost"] += 1
            else:
                is_own = kind != "xml" or row.number == row.reference
                is_kept = self.backends.store.get(row.id) == data
                verdicts["sound" if is_own and is_kept else "mixed up"] += 1
        return +verdicts

    def _put(self, name: str, data: bytes) -> bool:
        with suppress(UnavailableError), outages():
            self.backends.store.client.put_object("inbox", name, io.BytesIO(data), len(data))
            return True
        return False

    @contextmanager
    def _holding(self) -> Iterator[None]:
        """Stops Triton until each worker process waits for it, in spells too short for a hang."""
        while True:
            with self.stack.frozen(self.stack.process("triton")):
                job_ids = [self.send("pdf", "interactive") for _ in range(SLOTS)]
                until = time.monotonic() + 8
                while time.monotonic() < until:
                    time.sleep(0.3)
                    if all(self.client.job(id_)["stage"] == "infer" for id_ in job_ids):
                        yield
                        return
            list(self.client.results(job_ids))


@contextmanager
def drill_on(stack: Served, **settings: object) -> Iterator[Drill]:
    """`stack` has two worker processes, and `settings` are for the second worker."""
    variables = environment(**stack.servers(), workers=1, log_level="error", **settings)
    with (
        subprocess.Popen([*TILTGRID, "worker"], env=variables) as second,
        stack.client() as client,
        closing(Backends.of(stack.settings())) as backends,
    ):
        try:
            drill = Drill(stack, client, backends)
            drill.settle()
            yield drill
        finally:
            second.terminate()


def main(documents: int = DOCUMENTS) -> bool:
    plan = [(fault, True) for fault in (*FAULTS, HUNG_TRITON)]
    plan += [(fault, fault.needs_held_jobs) for fault in FAULTS]
    share, in_time = max(documents // len(plan) - 15, 8), True
    with (
        tempfile.TemporaryDirectory() as folder,
        Served(Path(folder) / "home", workers=2) as stack,
        drill_on(stack) as drill,
    ):
        print(f"{'fault':26}{'moment':9}running  set back  new work s  old work s", flush=True)
        for step, (fault, held) in enumerate(plan):
            kinds = ["pdf" if n % 6 == 0 else "xml" for n in range(share)]
            kinds[0] = "scan" if step % 2 == 0 and step < 2 * SCANS else "pdf"
            after = drill.suffer(fault, kinds, held=held)
            # A hang must first last for TILTGRID_HUNG_SECONDS to be one.
            in_time &= fault is HUNG_TRITON or after.old_work_seconds <= RESUME_SECONDS
            print(
                f"{fault.name:26}{'mid-job' if held else 'random':9}{after.running:7}"
                f"{after.set_back:10}{after.new_work_seconds:12.1f}{after.old_work_seconds:12.1f}",
                flush=True,
            )
        drill.flow(["xml"] * (documents - len(drill.sent)), pause=0)
        drill.settle()
        verdicts = drill.audit()
    print("sent", dict(Counter(kind for kind, _ in drill.sent.values())), "audit", dict(verdicts))
    return in_time and verdicts == {"sound": len(drill.sent)}


if __name__ == "__main__":
    sys.exit(not main(*map(int, sys.argv[1:])))
