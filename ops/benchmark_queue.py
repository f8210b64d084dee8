"""The queue with a million jobs in its table, on a throwaway stack with two worker processes.

    python -m ops.benchmark_queue [JOBS]

Prints each figure beside its target, and exits with 1 if one is missed.
"""

import io
import statistics
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

import psycopg
from sqlalchemy import Engine, event

from tests.served import Served, einvoice
from tiltgrid.api.metrics import Metrics
from tiltgrid.client import Client
from tiltgrid.jobs import leases, overview, sweeper, tallies
from tiltgrid.jobs.backends import Backends
from tiltgrid.terms import LANES

JOBS, REQUESTS, BATCHES, WORKERS = 1_000_000, 1000, 11, 2

# One job in a hundred has failed. They were accepted ten seconds apart.
_FILL = """
    INSERT INTO jobs (id, status, source, size, reference, attempts, has_result, error_code,
                      error_message, timings, history, created_at, queued_at, started_at,
                      finished_at)
    SELECT gen_random_uuid(), CASE WHEN failed THEN 'failed' ELSE 'succeeded' END,
           'inbox/' || n || '.pdf', 50000, 'mail-' || n, 1, NOT failed,
           CASE WHEN failed THEN 'damaged_file' END, CASE WHEN failed THEN 'It is damaged' END,
           '{"wait": 0.1, "read": 0.2, "store": 0.01}',
           '[{"at": "2026-01-01T00:00:00Z", "event": "claimed"},
             {"at": "2026-01-01T00:00:01Z", "event": "succeeded"}]', at, at, at, at
    FROM generate_series(1, %(jobs)s) AS n,
    LATERAL (SELECT n %% 100 = 0, now() - (%(jobs)s - n) * interval '10 s') AS made (failed, at)
"""
_PLAIN_INDEXES = """
    SELECT indexname, indexdef FROM pg_indexes WHERE tablename = 'jobs' AND indexdef !~ 'UNIQUE'
"""
_OVERTAKERS = """
    SELECT extract(epoch FROM started_at - created_at),
           (SELECT count(*) FROM jobs AS other WHERE other.batch_id IS NOT NULL
            AND other.started_at BETWEEN jobs.created_at AND jobs.started_at)
    FROM jobs WHERE id = %s
"""

Figure = tuple[str, float, str, bool]


def fill(sql: psycopg.Connection[Any], jobs: int) -> None:
    with sql.transaction():
        indexes = sql.execute(_PLAIN_INDEXES).fetchall()
        sql.execute(f"DROP INDEX {', '.join(name for name, _ in indexes)}")
        sql.execute(_FILL, {"jobs": jobs})
        for _, definition in indexes:
            sql.execute(definition)
    sql.execute("VACUUM ANALYZE jobs")
    sql.execute("CHECKPOINT")


def latencies(sql: psycopg.Connection[Any], client: Client) -> Iterator[Figure]:
    some = sql.execute("SELECT id, reference FROM jobs ORDER BY id LIMIT %s", [REQUESTS]).fetchall()
    for name, paths in {
        "status": [f"/v1/jobs/{job_id}" for job_id, _ in some],
        "first list page": ["/v1/jobs"] * REQUESTS,
        "first page of failed jobs": ["/v1/jobs?status=failed"] * (REQUESTS // 2),
        "search by reference": [f"/v1/jobs?reference={name}" for _, name in some[::2]],
    }.items():
        times = []
        for path in paths:
            started = time.perf_counter()
            client.call("GET", path)
            times.append(1000 * (time.perf_counter() - started))
        p99 = statistics.quantiles(times, n=100)[-1]
        yield f"{name}, p99 ms (median {statistics.median(times):.1f})", p99, "< 25", p99 < 25


def enqueue(backends: Backends, client: Client) -> Iterator[Figure]:
    """Each batch names the same 1,000 objects, unpinned. The workers are busy meanwhile."""
    items = [{"bucket": "inbox", "key": f"bulk/{n:04}.xml"} for n in range(1000)]
    for item in items:
        data = einvoice(item["key"])
        backends.store.client.put_object("inbox", item["key"], io.BytesIO(data), len(data))
    started = time.perf_counter()
    accepted = sum(client.submit_batch(items)["counts"]["queued"] for _ in range(BATCHES))
    rate = accepted / (time.perf_counter() - started)
    yield "documents enqueued a second", rate, ">= 1000", rate >= 1000


def interactive(sql: psycopg.Connection[Any], client: Client) -> Iterator[Figure]:
    """Between a job's row and its message, each worker process may still start one bulk job."""
    rows = []
    for number in range(20):
        client.result(job_id := client.submit(einvoice(number), "urgent.xml")["id"])
        rows += sql.execute(_OVERTAKERS, [job_id])
    waits, overtakers = zip(*rows, strict=True)
    behind, most = client.queue()["counts"]["queued"], max(overtakers)
    yield "bulk jobs still queued", behind, ">= 10000", behind >= 10_000
    about = f"most bulk starts before an interactive job (longest wait {max(waits) * 1000:.0f} ms)"
    yield about, most, f"<= {WORKERS}", most <= WORKERS


def plans(sql: psycopg.Connection[Any], backends: Backends) -> Iterator[Figure]:
    """Explains each statement that the sweeper, the metrics and the overview really send."""
    sent = []

    def note(_connection, _cursor, statement, parameters, *_) -> None:
        sent.append((statement, parameters))

    event.listen(Engine, "before_cursor_execute", note)
    sweeper.republish(backends.database, backends.broker)
    with backends.database.transaction() as session:
        tallies.fold(session)
        leases.expired(session)
        for lane in LANES:  # Which a sweep asks only when it has reason to.
            sweeper._lost(session, lane, sweeper.WINDOW)
            sweeper._due(session, lane, sweeper.WINDOW)
        list(Metrics(session).collect())
        overview.throughput(session)
        overview.failures(session)
    event.remove(Engine, "before_cursor_execute", note)
    nodes = []
    for statement, parameters in sent:
        with sql.transaction(force_rollback=True):
            ((plan,),) = sql.execute(f"EXPLAIN (ANALYZE, FORMAT JSON) {statement}", parameters)
        nodes += _nodes([plan[0]["Plan"]])
    # `tallies` is the counters themselves: one row, and those added since the last sweep.
    reads = [node for node in nodes if node.get("Relation Name", "tallies") != "tallies"]
    scans = sum(node["Node Type"] == "Seq Scan" for node in reads)
    rows = max(node["Actual Rows"] + node.get("Rows Removed by Filter", 0) for node in reads)
    yield f"table scans in {len(sent)} statements", scans, "0", not scans
    yield "most rows that one of them reads", rows, "<= the backlog", rows <= BATCHES * 1000


def _nodes(plans: Iterable[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    for plan in plans:
        yield plan
        yield from _nodes(plan.get("Plans", ()))


def main(jobs: int = JOBS) -> bool:
    all_met = True
    with (
        tempfile.TemporaryDirectory() as folder,
        Served(Path(folder) / "home", workers=WORKERS) as stack,
        stack.client() as client,
        closing(Backends.of(stack.settings())) as backends,
        psycopg.connect(stack.servers()["database_url"], autocommit=True) as sql,
    ):
        fill(sql, jobs)
        list(client.results([client.submit(einvoice(n), "warm.xml")["id"] for n in range(8)]))
        for figures in (
            latencies(sql, client),
            enqueue(backends, client),
            interactive(sql, client),
            plans(sql, backends),
        ):
            for name, value, target, met in figures:
                print(f"{name:68}{value:9.1f}  {target:15}{'' if met else 'MISSED'}", flush=True)
                all_met &= met
    return all_met


if __name__ == "__main__":
    sys.exit(not main(*map(int, sys.argv[1:])))
