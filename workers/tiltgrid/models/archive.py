"""A folder of weights as one run of bytes. It holds tensors and settings, and never code."""

import hashlib
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

from tiltgrid.models.weights import (
    ADAPTER_FILE,
    ADAPTERS,
    CONFIG_FILE,
    NETWORK_FILE,
    ModelConfig,
    WeightsError,
)

MOST_MB = 100
_LONGEST_NAME = 100
_NEEDED = (CONFIG_FILE, NETWORK_FILE)
# RuntimeError is for encrypted members and for unknown ways of compressing.
_FAULTS = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError, RuntimeError)
_FILES = (*_NEEDED, f"{ADAPTERS}/adapter_config.json", f"{ADAPTERS}/{ADAPTER_FILE}")


def packed(weights: Path) -> bytes:
    """The same weights give the same bytes."""
    ModelConfig.load(weights)
    data = BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name in _FILES:
            if name in _NEEDED or (weights / name).exists():
                archive.writestr(zipfile.ZipInfo(name), (weights / name).read_bytes())
    return data.getvalue()


def versioned(data: bytes) -> tuple[str, bytes]:
    """Renames the weights after their digest, so that a name in a result means one model."""
    with unpacked(data) as weights:
        config = ModelConfig.load(weights)
        given = str(config.name)
        if not given.isprintable() or len(given) > _LONGEST_NAME:
            raise WeightsError(f"A model's name may have {_LONGEST_NAME} printable characters")
        name = f"{given}-{digest(packed(weights)).hex()[:8]}"
        replace(config, name=name).save(weights)
        return name, packed(weights)


def digest(data: bytes) -> bytes:
    return hashlib.sha256(data).digest()


@contextmanager
def unpacked(data: bytes) -> Iterator[Path]:
    with TemporaryDirectory(prefix="tiltgrid-weights-") as folder:
        try:
            with zipfile.ZipFile(BytesIO(data)) as archive:
                present = [name for name in _FILES if name in _NEEDED or name in archive.namelist()]
                if sum(archive.getinfo(name).file_size for name in present) > MOST_MB * 10**6:
                    raise WeightsError(f"Weights may have {MOST_MB} MB")
                archive.extractall(folder, present)
        except _FAULTS as error:
            raise WeightsError(f"This is no archive of weights: {error}") from error
        yield Path(folder)
