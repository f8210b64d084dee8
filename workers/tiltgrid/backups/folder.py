"""A backup on disk. Its manifest is written last, so a folder without one is no backup."""

import datetime as dt
import hashlib
from dataclasses import dataclass
from pathlib import Path
from uuid import UUID

from pydantic import BaseModel, ValidationError

from tiltgrid.document.errors import TiltgridError
from tiltgrid.home import write_private


class BackupError(TiltgridError):
    code = "bad_backup"


class Manifest(BaseModel):
    taken_at: dt.datetime
    migration: str
    # Each file's SHA-256.
    dump: str
    originals: dict[UUID, str]
    # Jobs whose original the store had lost before the backup.
    lost: list[UUID]


@dataclass(frozen=True)
class Folder:
    path: Path

    @property
    def dump(self) -> Path:
        return self.path / "postgres.dump"

    def original(self, job_id: UUID) -> Path:
        return self._originals / str(job_id)

    def create(self) -> None:
        self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        if any(self.path.iterdir()):
            raise BackupError(f"{self.path} is not empty; each backup needs a folder of its own")
        self._originals.mkdir(mode=0o700)
        self.dump.touch(mode=0o600)

    def finish(self, manifest: Manifest) -> None:
        write_private(self._manifest, manifest.model_dump_json(indent=2) + "\n")

    def verified(self) -> Manifest:
        try:
            manifest = Manifest.model_validate_json(self._manifest.read_bytes())
        except (FileNotFoundError, ValidationError):
            raise BackupError(f"{self.path} holds no finished backup") from None
        files = {self.original(job_id): digest for job_id, digest in manifest.originals.items()}
        for file, digest in (files | {self.dump: manifest.dump}).items():
            if not file.is_file() or sha256(file) != digest:
                raise BackupError(f"{file} is missing or damaged")
        return manifest

    @property
    def _originals(self) -> Path:
        return self.path / "originals"

    @property
    def _manifest(self) -> Path:
        return self.path / "manifest.json"


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
