"""tiltgrid webhooks"""

from typing import Annotated
from uuid import UUID

import typer

from tiltgrid.cli.formats import Format, FormatOption, print_records
from tiltgrid.cli.status import connected

commands = typer.Typer(help="Send approved bills to an endpoint.", no_args_is_help=True)

_Id = Annotated[UUID, typer.Argument(metavar="ID")]
_After = Annotated[
    str | None, typer.Option(help="Also send the events after this cursor again; 0 for all.")
]


@commands.command()
def add(url: str) -> None:
    """Register an endpoint, and print its secret. That is not shown again."""
    with connected() as client:
        print(client.call("POST", "/v1/webhooks", json={"url": url})["secret"])


@commands.command("list")
def list_(form: FormatOption = Format.TABLE) -> None:
    """List the endpoints, and how many events each has yet to accept."""
    with connected() as client:
        webhooks = client.call("GET", "/v1/webhooks")["webhooks"]
    print_records(form, ("id", "url", "waiting", "error"), webhooks)


@commands.command()
def replay(webhook_id: _Id, after: _After = None) -> None:
    """Try an endpoint's waiting events now."""
    with connected() as client:
        standing = client.call("POST", f"/v1/webhooks/{webhook_id}/replay", json={"after": after})
    print(f"{standing['waiting']:,} to send")


@commands.command()
def remove(webhook_id: _Id) -> None:
    """Send nothing more to an endpoint."""
    with connected() as client:
        client.call("DELETE", f"/v1/webhooks/{webhook_id}")
