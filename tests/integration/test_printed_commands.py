"""The commands in the README and the docs, run as they are printed."""

import json
import re
import shutil
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import openpyxl
import pytest

from tests import books as made
from tests.manual import ROOT, blocks, commands_in, name
from tests.receiver import Hook
from tests.served import EXAMPLES, Served, bill, einvoice, environment, run
from tests.waybill import FIELDS, waybill
from tiltgrid.jobs.database import Database
from tiltgrid.stack import triton

PAGES = sorted([ROOT / "README.md", *ROOT.glob("docs/*.md")])
NOT_RUN = re.compile(
    r"""^(make|python)\ .*             # this suite itself, and the benchmarks
      | ^(cd\ docker|\(umask|docker|kubectl).*  # need an engine; see tests/deployment
      | .*tiltgrid\ serve.*            # is what `served` runs
      | ^export\ .*                    # `variables` sets these
      | .*\b(labels\ ours|ours/|model\ rollback).*  # need reviewed bills; see test_learning.py
    """,
    re.VERBOSE,
)
# An option that is given twice counts as it is given last.
SHORTER = {
    "train": "--steps 1",
    "pretrain": "--steps 1",
    "synth": "--count 3",
    "tryton": "--once",
}


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    """Its own, as these commands load master data."""
    with Served(tmp_path_factory.mktemp("manual") / "home", workers=1) as stack:
        yield stack


@pytest.fixture(scope="module")
def books(served):
    with closing(Database(served.servers()["database_url"])) as database:
        books = made.Books(database)
        books.send(made.bill())
        yield books


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    """A folder with the files that the commands name."""
    folder = tmp_path_factory.mktemp("files")
    shutil.copytree(EXAMPLES, folder / "examples")
    for file in ("inbox/a.pdf", "archive/a.pdf", "invoice.pdf", "factur-x.pdf"):
        (folder / file).parent.mkdir(exist_ok=True)
        (folder / file).write_bytes(bill(file))
    (folder / "invoice.xml").write_bytes(einvoice("MANUAL"))
    (folder / "companies.csv").write_text("Company ID,Name\nC1,Kunde AG\n")
    workbook = openpyxl.Workbook()
    for row in (("Vendor ID", "Name"), ("V1", "Acme GmbH")):
        workbook.active.append(row)
    workbook.save(folder / "vendors.xlsx")

    assert run("synth", folder, "--count=10", "--scans=0").returncode == 0
    labels = (folder / "labels.jsonl").read_text().splitlines(keepends=True)
    (folder / "ours.jsonl").write_text("".join(labels[:2]))
    (folder / "held-back.jsonl").write_text("".join(labels[2:]))
    (folder / "waybill.yaml").write_text(*blocks(ROOT / "docs/questions.md", "yaml"))
    (folder / "waybill.pdf").write_bytes(waybill())
    label = {"file": "waybill.pdf", "fields": {n: FIELDS[n] for n in ("number", "loaded")}}
    (folder / "waybills.jsonl").write_text(json.dumps(label))
    return folder


@pytest.fixture
def hook():
    with Hook() as endpoint:
        yield endpoint


def variables(served, books, trytond):
    tryton = {f"tryton_{name}": value for name, value in trytond.settings().items()}
    key, url = served.state.api_key, served.url
    ours = environment(home=served.home, url=url, api_key=key, **tryton)
    ours |= {"KEY": key, "URL": url, "EVENT": books.events()[0]["event_id"], "CURSOR": "0"}
    return ours | {"no_proxy": "127.0.0.1", "PATH": f"{Path(sys.executable).parent}:{ours['PATH']}"}


def an_id(line, served, books):
    """Of something that the command can be given."""
    if "keys" in line:
        return served.http.get("/v1/keys").json()["keys"][-1]["id"]
    if "webhooks" in line:
        return served.http.get("/v1/webhooks").json()["webhooks"][0]["id"]
    job_id = books.new_job()
    if "cancel" in line:
        later = "now() + interval '1 day'"
        books.sql(f"UPDATE jobs SET status = 'queued', retry_at = {later} WHERE id = '{job_id}'")
    return str(job_id)


def filled_in(line, served, books, hook):
    line = re.sub(r"\[(--[^\]]*|ID)\]", r"\1", line)
    line = re.sub(r"\bID\b(\.\.\.)?", lambda _: an_id(line, served, books), line)
    if "waybill.yaml" in line:
        line = re.sub(r"\S+\.jsonl", "waybills.jsonl", line)
    for printed, ours in {
        "http://127.0.0.1:8000": served.url,
        "http://127.0.0.1:PORT/metrics": triton.metrics_url(served.state),
        "https://erp.example.com/bills": hook.url,
        "--after CURSOR": "--after 0",
        "curl ": "curl --fail ",
        "tiltgrid restore": "TILTGRID_HOME=$PWD/restored tiltgrid restore",
    }.items():
        line = line.replace(printed, ours)
    return f"{line} {SHORTER.get(line.split()[1], '')}"


@pytest.mark.parametrize(
    "block",
    [
        pytest.param(chosen, id=f"{name(page)}: {chosen[0][:30]}")
        for page in PAGES
        for block in commands_in(page)
        if (chosen := [line for line in block if not NOT_RUN.fullmatch(line)])
    ],
)
def test_the_commands_succeed(block, served, books, trytond, hook, files, tmp_path):
    shutil.copytree(files, tmp_path, dirs_exist_ok=True)
    for line in block:
        done = subprocess.run(
            ["bash", "-c", filled_in(line, served, books, hook)],
            cwd=tmp_path,
            env=variables(served, books, trytond),
            capture_output=True,
            text=True,
            timeout=600,
        )
        assert done.returncode == 0, (line, done.stdout, done.stderr)


def test_the_queries_find_the_approved_bill(books):
    books.load("vendors", made.VENDOR)
    books.load("companies", {"id": "C1", "names": ["Kunde AG"]})
    books.send(made.bill(invoice_number="QUERIED"))
    (query,) = (query for page in PAGES for query in blocks(page, "sql"))
    assert "QUERIED" in [row["invoice_number"] for row in books.sql(query)]
