import subprocess
import sys

import pytest

from tests.served import bill, environment, run

HEAVY = {"torch", "numpy", "pydantic_settings", "sqlalchemy", "celery", "fastapi", "PIL"}


@pytest.mark.parametrize("arguments", [["--help"], ["status"], ["submit", __file__]])
def test_clients_import_nothing_heavy(tmp_path, arguments):
    command = [sys.executable, "-X", "importtime", "-m", "tiltgrid", *arguments]
    finished = subprocess.run(
        command, env=environment(home=tmp_path), capture_output=True, text=True
    )
    imported = {line.rpartition("|")[2].strip() for line in finished.stderr.splitlines()}
    assert "typer" in imported
    assert not imported & HEAVY


def test_missing_weights_end_extract_with_their_cause(tmp_path):
    (tmp_path / "a.pdf").write_bytes(bill())
    finished = run("extract", tmp_path, weights=tmp_path)
    assert (finished.returncode, finished.stdout) == (1, "")
    assert "holds no weights of BERTgrid" in finished.stderr
