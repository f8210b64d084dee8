"""Workers of the tests' own, on a queue that nobody else serves."""

import asyncio
import subprocess
from contextlib import closing, contextmanager, suppress
from threading import Thread

import psutil
import pytest

from tests.served import TILTGRID, bill, environment, eventually
from tiltgrid.jobs import lookup, runner, sweeper
from tiltgrid.jobs.admission import Labels
from tiltgrid.jobs.progress import Progress


@contextmanager
def worker(apart, **settings):
    variables = environment(**apart, workers=1, drain_seconds=0, **settings)
    with subprocess.Popen([*TILTGRID, "worker"], env=variables) as popen:
        try:
            yield popen
        finally:
            popen.kill()


def test_an_interactive_job_passes_the_backlog_and_a_deaf_worker_ends(apart, queue, accept, do):
    bulk = [accept(b"", Labels(lane="bulk")) for _ in range(5)]
    sweeper.republish(queue.database, queue.broker)
    order = [accept(b""), *bulk]
    progress = Progress(queue, 15)
    assert [progress.stalled(), progress.stalled()] == [False, True]
    with worker(apart, hung_seconds=3) as popen:
        eventually(lambda: do(lookup.job, bulk[-1]).ended)
        assert sorted(order, key=lambda job_id: do(lookup.job, job_id).started_at) == order
        assert not progress.stalled()

        (pooled,) = (p for p in psutil.Process(popen.pid).children() if p.children())
        eventually(lambda: pooled.num_threads() == 1)
        assert popen.poll() is None
        pooled.suspend()  # The worker stays connected, and starts nothing.
        try:
            assert eventually(lambda: accept(b"") and popen.poll(), pause=0.5) == 1
        finally:
            with suppress(psutil.NoSuchProcess):
                pooled.kill()


@pytest.fixture
def fragile_triton(stack):
    """The real Triton behind a relay, which is gone for a page with "POISON", or while `away`."""
    loop = asyncio.new_event_loop()

    class Relay:
        away = False

    async def forward(reader, writer):
        with closing(writer), suppress(ConnectionError):
            while (data := await reader.read(2**20)) and b"POISON" not in data and not Relay.away:
                writer.write(data)

    async def connect(reader, writer):
        theirs = await asyncio.open_connection("127.0.0.1", stack.state.ports["triton"])
        await asyncio.gather(forward(reader, theirs[1]), forward(theirs[0], writer))

    server = loop.run_until_complete(asyncio.start_server(connect, "127.0.0.1", 0))
    Relay.url = f"127.0.0.1:{server.sockets[0].getsockname()[1]}"
    thread = Thread(target=loop.run_forever)
    thread.start()
    yield Relay
    eventually(lambda: not asyncio.all_tasks(loop))
    loop.call_soon_threadsafe(lambda: (server.close(), loop.stop()))
    thread.join()
    loop.close()


def test_a_page_that_kills_triton_ends_in_quarantine_but_an_outage_never(
    accept, do, fragile_triton, worker, monkeypatch
):
    monkeypatch.setattr(runner, "_PAUSE_SECONDS", 0)
    poison, sound = accept(bill("POISON")), accept(bill())
    run = worker(triton_url=fragile_triton.url)

    def ended(job_id):
        return eventually(lambda: run(job_id) or ((job := do(lookup.job, job_id)).ended and job))

    fragile_triton.away = True
    for _ in range(8):
        run(sound)
    assert do(lookup.job, sound).status == "queued"
    fragile_triton.away = False
    job = ended(poison)
    assert (job.error_code, job.quarantined) == ("stops_triton", True)
    job = ended(sound)
    assert (job.status, job.attempts) == ("succeeded", 1)
