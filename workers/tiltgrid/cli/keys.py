"""tiltgrid keys"""

from enum import StrEnum
from typing import Annotated, Any, get_args

import typer

from tiltgrid.cli.formats import Format, FormatOption, print_records
from tiltgrid.cli.status import connected
from tiltgrid.terms import Scope

commands = typer.Typer(help="Make, list and revoke API keys.", no_args_is_help=True)

_Scope = StrEnum("_Scope", get_args(Scope))  # type: ignore[misc]


@commands.command()
def create(
    name: str,
    scopes: Annotated[list[_Scope], typer.Option("--scope", help="Give it once for each scope.")],
) -> None:
    """Print a new key. It is not shown again."""
    names: list[Any] = [scope.value for scope in scopes]
    with connected() as client:
        print(client.create_key(name, names)["key"])


@commands.command("list")
def list_(form: FormatOption = Format.TABLE) -> None:
    """List the keys that are not revoked."""
    with connected() as client:
        keys: list[Any] = client.list_keys()
    if form is not Format.JSONL:
        for key in keys:
            key["scopes"] = " ".join(key["scopes"])
    print_records(form, ("id", "name", "scopes", "created_at"), keys)


@commands.command()
def revoke(key_id: Annotated[str, typer.Argument(metavar="ID")]) -> None:
    """Refuse a key from now on."""
    with connected() as client:
        client.revoke_key(key_id)
