"""tiltgrid demo"""

import signal
import tempfile

import typer

from tiltgrid.cli import inputs
from tiltgrid.cli.formats import Format, FormatOption
from tiltgrid.cli.submit import send, show_results


def demo(paths: inputs.Paths, form: FormatOption = Format.TABLE) -> None:
    """Start a throwaway stack, send files through its queue, print their results, and stop."""
    from tiltgrid import logs
    from tiltgrid.client import Client
    from tiltgrid.settings import Settings
    from tiltgrid.stack.service import running

    files = inputs.files(paths)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that the home is removed.
    # Never the servers that the settings name: a trial must not end up in real books.
    private = dict.fromkeys(("database_url", "redis_url", "s3_url", "triton_url"))
    with tempfile.TemporaryDirectory(prefix="tiltgrid-") as home:
        settings = Settings.load(
            home=home, host="127.0.0.1", log_level="warning", watch=(), **private
        )
        logs.configure(settings.log_level)
        typer.echo("Starting Postgres, Redis, MinIO, Triton, a worker and the API", err=True)
        with (
            running(settings, port=0) as service,
            Client(service.url, service.api_key) as client,
        ):
            show_results(client, send(client, files, form), form)
