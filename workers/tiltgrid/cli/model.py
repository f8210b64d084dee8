"""tiltgrid model"""

import json
from base64 import b64encode
from io import BytesIO
from pathlib import Path
from typing import Annotated

import typer

from tiltgrid.cli.formats import Format, FormatOption, print_records
from tiltgrid.cli.status import connected

commands = typer.Typer(help="Change the service's weights while it runs.", no_args_is_help=True)

_COLUMNS = ("name", "state", "edit_measure", "deployed_at", "deployed_by")


@commands.command()
def deploy(
    weights: Annotated[
        Path, typer.Argument(exists=True, file_okay=False, help="A folder that `train` wrote.")
    ],
    held_back: Annotated[
        Path, typer.Argument(exists=True, dir_okay=False, help="A label file not trained on.")
    ],
) -> None:
    """Score these weights and the live ones. If these are better, they go live."""
    from rich.console import Console
    from rich.progress import track

    from tiltgrid.client.downloads import Downloads
    from tiltgrid.models import archive
    from tiltgrid.models.weights import ModelConfig
    from tiltgrid.settings import Settings
    from tiltgrid.training import comparison
    from tiltgrid.training.labels import read_labels

    # Packed first, so that what is scored is what is sent, even if training goes on.
    data, documents, fetched = archive.packed(weights), read_labels(held_back), BytesIO()
    comparison.check_held_back(weights, documents)
    with Downloads.from_environment() as service:
        service.copy("/v1/models/live/archive", fetched, {})
        with archive.unpacked(data) as new, archive.unpacked(fetched.getvalue()) as live:
            shown = track(documents, "Scoring", console=Console(stderr=True), transient=True)
            summaries = comparison.summaries([new, live], shown, Settings.load().limits)
            scores = dict(zip(("candidate", "live"), summaries, strict=True))
            body = {"live": ModelConfig.load(live).name, "scores": scores}
        print(json.dumps(scores), flush=True)
        body["archive"] = b64encode(data).decode()
        print(service.call("POST", "/v1/models", json=body, timeout=300)["live"], "is live")


@commands.command("list")
def list_(form: FormatOption = Format.TABLE) -> None:
    """List the versions, newest first."""
    with connected() as client:
        found = client.call("GET", "/v1/models")
    rows = [
        one | {"edit_measure": one["scores"]["candidate"]["edit_measure"]}
        for one in found["deployments"]
    ]
    rows.append(dict.fromkeys(_COLUMNS) | {"name": found["installed"]})
    for row in rows:
        idle = "rolled back" if row.get("rolled_back_at") else "replaced"
        row["state"] = "live" if row["name"] == found["live"] else idle
    print_records(form, _COLUMNS, rows)


@commands.command()
def rollback() -> None:
    """Return to the weights that were live before."""
    with connected() as client:
        body = {"live": client.call("GET", "/v1/models")["live"]}
        print(client.call("POST", "/v1/models/rollback", json=body)["live"], "is live")
