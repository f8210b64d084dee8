"""Programs that are downloaded once, into the cache that all homes share."""

import asyncio
import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

import rattler
from filelock import FileLock

from tiltgrid.stack.errors import StackError

POSTGRES_MAJOR = "18"
_SERVERS = (f"postgresql {POSTGRES_MAJOR}.*", "redis-server 8.*", "minio-server 2025.*")


def once(folder: Path, what: str, install: Callable[[Path], None]) -> Path:
    """Fill `folder` unless an earlier run finished doing so."""
    finished = folder / ".finished"
    if finished.exists():
        return folder
    umask = os.umask(0o022)  # Postgres may run as another user.
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{folder}.lock"):
            if not finished.exists():
                print(f"Downloading {what} into {folder}", file=sys.stderr)
                shutil.rmtree(folder, ignore_errors=True)
                install(folder)
                finished.touch()
    except Exception as error:
        raise StackError(f"{what} could not be installed in {folder}: {error}") from error
    finally:
        os.umask(umask)
    return folder


def servers(cache: Path) -> Path:
    """The folder that holds `postgres`, `redis-server` and `minio`."""
    folder = cache / f"servers-pg{POSTGRES_MAJOR}"
    return once(folder, "Postgres, Redis and MinIO", lambda to: conda(to, *_SERVERS)) / "bin"


def pip(folder: Path, *requirements: str) -> None:
    options = ["--no-deps", "--only-binary=:all:", "--root-user-action=ignore"]
    command = [sys.executable, "-P", "-m", "pip", "install", *options, f"--target={folder}"]
    subprocess.run([*command, *requirements], stdout=2, check=True)


def conda(folder: Path, *specs: str) -> None:
    asyncio.run(_conda(folder, specs))


async def _conda(folder: Path, specs: tuple[str, ...]) -> None:
    packages = folder.parent / "conda"
    records = await rattler.solve(
        ["conda-forge"],
        specs,
        gateway=rattler.Gateway(cache_dir=packages),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(records, folder, cache_dir=packages, execute_link_scripts=False)
