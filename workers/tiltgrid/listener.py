"""Listening sockets."""

import socket

from tiltgrid.document.errors import TiltgridError

API_PORT = 8000


class ListenError(TiltgridError):
    code = "cannot_listen"


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        raise ListenError(f"Cannot listen on port {port} of {host}: {error.strerror}") from error
    # Connections inherit this. Without it, each answer on a kept connection waits 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
