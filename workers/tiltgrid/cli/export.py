"""tiltgrid export"""

import sys
from datetime import datetime
from typing import Annotated

import typer

_Lines = Annotated[bool, typer.Option("--lines", help="A row for each line item.")]
_Since = Annotated[datetime | None, typer.Option(help="Approved at this local time or later.")]
_Until = Annotated[datetime | None, typer.Option(help="Approved before this local time.")]


def export(lines: _Lines = False, since: _Since = None, until: _Until = None) -> None:
    """Print the approved bills as CSV."""
    from tiltgrid.client.downloads import Downloads

    bounds = {"since": since, "until": until}
    params = {name: time.astimezone().isoformat() for name, time in bounds.items() if time}
    with Downloads.from_environment() as downloads:
        downloads.copy(f"/v1/export/{'lines' if lines else 'bills'}.csv", sys.stdout.buffer, params)
