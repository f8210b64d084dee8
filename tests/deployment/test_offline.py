import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.served import EXAMPLES, TILTGRID, environment, run

AS_USER = [] if os.geteuid() == 0 else ["--map-current-user", "--keep-caps"]
UNSHARE = ["unshare", "--net", *AS_USER]


@pytest.mark.parametrize("command", ["extract", "demo"])
def test_after_prepare_nothing_calls_out(command):
    if not shutil.which("unshare") or subprocess.run([*UNSHARE, "true"]).returncode:
        pytest.skip("This machine allows no network namespace")
    assert run("prepare").returncode == 0
    fence = [*UNSHARE, sys.executable, Path(__file__).with_name("loopback_only.py")]
    ended = subprocess.run(
        [*fence, *TILTGRID, command, "--format=jsonl", EXAMPLES / "receipt-scan.pdf"],
        env=environment(workers=1),
        capture_output=True,
        text=True,
        timeout=900,
    )
    assert ended.returncode == 0, ended.stderr
    assert '"total"' in ended.stdout
