import json
import os
from contextlib import closing

import psutil
import pytest

from tests.served import eventually
from tiltgrid.document.errors import UnavailableError
from tiltgrid.stack.errors import StackError
from tiltgrid.stack.reaper import is_alive
from tiltgrid.stack.supervisor import LOG_BYTES, PROCESSES_FILE, Program, Supervisor


def shell(script):
    return Program(name="it", command=["sh", "-c", script], environment=os.environ, grace_seconds=0)


def started(home):
    return psutil.Process(json.loads((home / PROCESSES_FILE).read_text())["it"]["pid"])


def test_a_program_that_fails_to_start_shows_its_last_words(tmp_path):
    def never():
        raise UnavailableError

    with closing(Supervisor(tmp_path)) as supervisor:
        supervisor.start(shell("echo no space left; exit 3"))
        with pytest.raises(StackError, match=r"(?s)it ended with status 3.*no space left"):
            supervisor.wait_until(never)


def test_a_program_that_ignores_its_signal_is_killed_with_its_children(tmp_path):
    with closing(Supervisor(tmp_path)) as supervisor:
        supervisor.start(shell("trap '' TERM; sleep 600 & wait"))
        family = [started(tmp_path), *eventually(started(tmp_path).children)]
    assert not any(map(is_alive, family))


@pytest.mark.parametrize("same_process", [True, False])
def test_a_start_ends_what_the_last_left_but_not_a_stranger_with_its_id(tmp_path, same_process):
    next_home = tmp_path / "next"
    next_home.mkdir()
    with closing(Supervisor(tmp_path)) as supervisor:
        supervisor.start(shell("exec sleep 600"))
        listed = json.loads((tmp_path / PROCESSES_FILE).read_text())
        listed["it"]["started"] -= 0 if same_process else 100
        (next_home / PROCESSES_FILE).write_text(json.dumps(listed))
        Supervisor(next_home).close()
        assert is_alive(started(tmp_path)) != same_process


def test_a_large_log_is_rotated_while_its_program_writes_on(tmp_path):
    log, go = tmp_path / "logs" / "it.log", tmp_path / "go"
    os.mkfifo(go)
    with closing(Supervisor(tmp_path)) as supervisor:
        supervisor.start(shell(f"head -c {LOG_BYTES + 1} /dev/zero; cat '{go}'; exec sleep 600"))
        eventually(lambda: log.stat().st_size > LOG_BYTES)
        supervisor.tend()
        go.write_text("later")
        assert eventually(log.read_text) == "later"
    assert log.with_suffix(".log.1").stat().st_size == LOG_BYTES + 1
