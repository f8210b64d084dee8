"""tiltgrid prepare"""

from typing import Annotated

import typer


def prepare(
    servers: Annotated[bool, typer.Option(help="Also those that `serve` starts.")] = True,
) -> None:
    """Download all that `extract` and `serve` need, so that they then run with no network."""
    from tiltgrid.models.weights import BASE_MODELS
    from tiltgrid.settings import Settings
    from tiltgrid.stack import downloads, triton

    cache = Settings.load().cache
    for model in BASE_MODELS:
        print(f"{model.name}: {model.folder()}")
    if servers:
        print(f"Postgres, Redis and MinIO: {downloads.servers(cache)}")
        obstacle = triton.obstacle()
        print(f"Triton: {f'not used, as {obstacle}' if obstacle else triton.installed(cache)}")
