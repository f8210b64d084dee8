"""The files that a command's PATH arguments name."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from tiltgrid.document import result
from tiltgrid.document.errors import TiltgridError

Paths = Annotated[
    list[Path], typer.Argument(metavar="PATH...", help="Files or folders.", readable=False)
]


def files(paths: list[Path]) -> list[Path]:
    found = [file for path in paths for file in (_within(path) if os.path.isdir(path) else [path])]  # noqa: PTH112
    if not found:
        raise TiltgridError(f"There are no files in {', '.join(map(str, paths))}")
    return found


def source(path: Path) -> str:
    return os.fsencode(path).decode(errors="replace")


def failure(path: Path, error: TiltgridError | OSError) -> result.Result:
    if isinstance(error, OSError):
        code = "file_not_found" if isinstance(error, FileNotFoundError) else "file_unreadable"
        return result.failed(source(path), code, str(error.strerror))
    return result.failed(source(path), error.code, str(error))


def _within(folder: Path) -> Iterator[Path]:
    """By name, without hidden files and .jsonl files, which hold labels or results."""
    try:
        with os.scandir(folder) as scan:
            entries = sorted(scan, key=lambda entry: entry.name)
    except OSError:
        yield folder  # Opening it then fails too, and gives it a result of its own.
        return
    for entry in entries:
        if entry.name.startswith(".") or entry.name.endswith(".jsonl"):
            continue
        if entry.is_dir(follow_symlinks=False):
            yield from _within(Path(entry))
        elif entry.is_symlink() or entry.is_file():
            yield Path(entry)
