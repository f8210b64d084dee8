"""tiltgrid serve"""

import signal
import sys
import time
from typing import Annotated

import typer

from tiltgrid.cli.roles import configured
from tiltgrid.home import CLIENT_FILE

Port = Annotated[
    int | None,
    typer.Option(min=0, max=65535, help="By default the last one used, or 8000, if that is free."),
]


def serve(port: Port = None) -> None:
    """Run the whole service, with its state under TILTGRID_HOME."""
    from tiltgrid.stack.service import running

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: sys.exit())
    settings = configured()
    with running(settings, port) as service:
        lines = [f"tiltgrid is ready at {service.url}"]
        if service.new_key:
            lines.append(f"Admin API key: {service.api_key}")
        lines.append(f"The key for local clients is in {settings.home / CLIENT_FILE}")
        if service.triton_metrics_url:
            lines.append(f"Triton's metrics: {service.triton_metrics_url}")
        print("\n".join(lines), flush=True)  # At once, for a script that waits for the first.
        while True:
            time.sleep(0.5)
            service.supervisor.tend()
