"""tiltgrid schemas"""

from pathlib import Path
from typing import Annotated

import typer

from tiltgrid.cli.formats import print_table
from tiltgrid.cli.status import connected

commands = typer.Typer(help="Store schemas in the service, for jobs to name.", no_args_is_help=True)


@commands.command()
def put(file: Annotated[Path, typer.Argument(exists=True, dir_okay=False)]) -> None:
    """Store a schema file under its own name, in place of any of that name."""
    from tiltgrid.document import schema_file

    name = schema_file.load(file).name
    with connected() as client:
        client.put_schema(name, file.read_bytes())
    print(name)


@commands.command("list")
def list_() -> None:
    """The stored schemas."""
    with connected() as client:
        print_table(("name", "updated_at"), client.list_schemas())


@commands.command()
def delete(name: str) -> None:
    """Remove a schema. What was read by it stays."""
    with connected() as client:
        client.delete_schema(name)
