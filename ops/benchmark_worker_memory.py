"""A worker's memory over 2,000 mixed documents.

    python -m ops.benchmark_worker_memory [ROUNDS]

One worker process reads ten rounds of 200: 147 e-invoices, 50 digital PDFs, 2 broken files and a
scan. All but the scan differ from each other. Exits with 1 if a process was replaced, or if memory
grew by over 5% from the second round to the last.
"""

import sys
import tempfile
from pathlib import Path
from uuid import uuid4

from ops.benchmark_limits import digital
from tests.served import EXAMPLES, Served, bill, einvoice

ROUNDS, GROWTH = 10, 1.05


def documents() -> list[bytes]:
    return [
        (EXAMPLES / "receipt-scan.pdf").read_bytes(),
        *(bill(uuid4(), pages=1 + n % 10 // 9) for n in range(49)),
        digital(2),
        *(einvoice(uuid4()) for _ in range(147)),
        bill(uuid4())[:200],
        uuid4().bytes,
    ]


def main(count: int = ROUNDS) -> bool:
    rounds = []
    with (
        tempfile.TemporaryDirectory() as folder,
        Served(Path(folder) / "home", workers=1) as stack,
        stack.client() as client,
    ):
        print("documents  resident MB: Celery's main process, its child, the pipeline's process")
        for number in range(1, count + 1):
            job_ids = [client.submit(data, "a", lane="bulk")["id"] for data in documents()]
            assert sum(bool(result["error"]) for result in client.results(job_ids)) == 2
            worker = stack.process("worker")
            family = (worker, *worker.children(recursive=True))
            rounds.append({process.pid: process.memory_info().rss / 1e6 for process in family})
            print(
                f"{number * len(job_ids):9}",
                *(f"{mb:7.1f}" for mb in rounds[-1].values()),
                flush=True,
            )
    second, last = rounds[1], rounds[-1]
    return second.keys() == last.keys() and sum(last.values()) <= GROWTH * sum(second.values())


if __name__ == "__main__":
    sys.exit(not main(*map(int, sys.argv[1:])))
