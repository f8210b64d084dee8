"""Runs a command in a new network namespace, and fails if it tries to reach anything outside.

With only loopback up, the kernel counts each such attempt as having no route, and a question to a
local name server as one to a closed port.
"""

import fcntl
import socket
import struct
import subprocess
import sys
from pathlib import Path

_SET_FLAGS, _UP = 0x8914, 1


def attempts():
    rows = [line.split() for line in Path("/proc/net/snmp").read_text().splitlines()]
    counts = {}
    for names, values in zip(rows[::2], rows[1::2], strict=True):
        counts |= dict(zip(names, values, strict=True))
    for file in Path("/proc/net").glob("snmp6"):
        counts |= dict(map(str.split, file.read_text().splitlines()))
    return sum(int(counts.get(n, 0)) for n in ("OutNoRoutes", "Ip6OutNoRoutes", "NoPorts"))


if __name__ == "__main__":
    with socket.socket() as own:
        own.bind(("", 0))
        own.connect_ex(("127.0.0.1", own.getsockname()[1]))
        before = attempts()
        assert before, "An attempt without a route was not counted"
        fcntl.ioctl(own, _SET_FLAGS, struct.pack("16sH22x", b"lo", _UP))
    subprocess.run(sys.argv[1:], check=True)
    assert attempts() == before, "The command tried to call out"
