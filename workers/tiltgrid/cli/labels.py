"""tiltgrid labels"""

import json
import sys
from collections.abc import Iterator
from hashlib import sha256
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from tiltgrid.client.downloads import Downloads

_TRAIN, _HELD_BACK = "train.jsonl", "held-back.jsonl"
_ONE_IN = 5


def labels(folder: Annotated[Path, typer.Argument(file_okay=False)]) -> None:
    """Write the reviewed bills as train.jsonl and held-back.jsonl, with their originals."""
    from tiltgrid.client import RefusedError
    from tiltgrid.client.downloads import Downloads

    lines: dict[str, list[str]] = {_TRAIN: [], _HELD_BACK: []}
    with Downloads.from_environment() as service:
        (folder / "files").mkdir(parents=True, exist_ok=True)
        for record in _records(service):
            original = BytesIO()
            try:
                service.copy(f"/v1/documents/{record['id']}/original", original, {})
            except RefusedError as error:
                if error.code not in ("not_found", "unknown_document", "unknown_job"):
                    raise
                print(f"Left out {record['id']}: {error}", file=sys.stderr)
                continue
            data = original.getvalue()
            file = f"files/{sha256(data).hexdigest()}"
            (folder / file).write_bytes(data)
            lines[side_of(data)].append(json.dumps({"file": file} | record) + "\n")
    for name, own in lines.items():
        (folder / name).write_text("".join(own))
        print(f"{folder / name}: {len(own)} bills")


def side_of(original: bytes) -> str:
    """By content alone, so that no later export moves a file, and no copy lands on both sides."""
    return _TRAIN if int.from_bytes(sha256(original).digest()) % _ONE_IN else _HELD_BACK


def _records(service: "Downloads") -> Iterator[dict[str, Any]]:
    after = ""
    while after is not None:
        page = service.call("GET", "/v1/labels", params={"after": after})
        yield from page["labels"]
        after = page["next"]
