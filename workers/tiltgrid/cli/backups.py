"""tiltgrid backup and restore"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tiltgrid.cli.roles import configured

if TYPE_CHECKING:
    from tiltgrid.backups.folder import Manifest


def backup(folder: Annotated[Path, typer.Argument(help="A new or empty folder.")]) -> None:
    """Save the database and the originals as of one moment. The service may be running."""
    from tiltgrid.backups.folder import BackupError, Folder
    from tiltgrid.backups.saving import save
    from tiltgrid.stack.state import STATE_FILE
    from tiltgrid.stack.storage import reached

    given = configured()
    if not given.database_url and not (given.home / STATE_FILE).exists():
        raise BackupError(f"{given.home} holds no stack, and TILTGRID_DATABASE_URL is not set")
    with reached(given) as settings:
        _report("Saved", save(settings, Folder(folder)))


def restore(folder: Annotated[Path, typer.Argument(exists=True, file_okay=False)]) -> None:
    """Put a backup into an empty database and its object store, or into a new TILTGRID_HOME."""
    from tiltgrid.backups import restoring
    from tiltgrid.backups.folder import Folder
    from tiltgrid.stack.storage import reached

    with reached(configured()) as settings:
        _report("Restored", restoring.restore(settings, Folder(folder)))


def _report(done: str, manifest: "Manifest") -> None:
    moment = manifest.taken_at.isoformat(timespec="seconds")
    print(f"{done} the database as of {moment}, and {len(manifest.originals)} originals")
    for job_id in manifest.lost:
        typer.echo(f"warning: the object store had lost the original of job {job_id}", err=True)
