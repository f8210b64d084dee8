"""Where a private stack keeps its state. The command line's clients import this, so it is light."""

import json
import os
import tempfile
from pathlib import Path
from typing import Any

import platformdirs

# The address and API key of the stack, for `submit` and `status`.
CLIENT_FILE = "client.json"


def home_folder() -> Path:
    return Path(os.environ.get("TILTGRID_HOME") or platformdirs.user_data_path("tiltgrid"))


def write_private(path: Path, text: str) -> None:
    """Replace `path` whole or not at all, readable by its owner only."""
    with tempfile.NamedTemporaryFile("w", dir=path.parent, delete=False) as file:
        file.write(text)
        file.flush()
        os.fsync(file.fileno())
    Path(file.name).replace(path)


def read_json(path: Path) -> dict[str, Any]:
    return json.loads(path.read_text()) if path.exists() else {}
