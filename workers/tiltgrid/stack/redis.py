"""The private Redis. It saves nothing: the sweeper refills it from Postgres."""

from pathlib import Path

from tiltgrid.home import write_private
from tiltgrid.jobs.broker import Broker
from tiltgrid.stack.state import LOOPBACK, State
from tiltgrid.stack.supervisor import Program


def url(state: State) -> str:
    return f"redis://:{state.redis_password}@{LOOPBACK}:{state.ports['redis']}/0"


def program(programs: Path, home: Path, state: State) -> Program:
    config = home / "redis.conf"  # On the command line, any user could read the password.
    write_private(
        config,
        f"bind {LOOPBACK}\nport {state.ports['redis']}\n"
        f'requirepass {state.redis_password}\nsave ""\n',
    )
    return Program(
        name="redis",
        command=[programs / "redis-server", config],
        environment={},
        options={"cwd": home},
        probe=Broker(url(state)).waiting,
    )
