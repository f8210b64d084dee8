"""tiltgrid doctor"""

import typer

from tiltgrid.cli.formats import print_table


def doctor() -> None:
    """Test this machine, each server, the workers and the API, and say what is wrong."""
    from tiltgrid.logs import explained
    from tiltgrid.settings import Settings
    from tiltgrid.stack.diagnosis import diagnose

    faults = diagnose(Settings.load())
    rows = ({"check": name, "state": explained(f) if f else "ok"} for name, f in faults.items())
    print_table(("check", "state"), rows)
    if any(faults.values()):
        raise typer.Exit(1)
