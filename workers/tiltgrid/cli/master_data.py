"""tiltgrid master-data"""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from tiltgrid.cli.status import connected


class Kind(StrEnum):
    COMPANIES = "companies"
    VENDORS = "vendors"
    ORDERS = "orders"


def master_data(
    kind: Kind, file: Annotated[Path, typer.Argument(help="CSV, XLSX or JSON.")]
) -> None:
    """Replace the service's list of our companies, of vendors or of open orders."""
    media_type = (
        "application/json" if file.suffix.lower() == ".json" else "application/octet-stream"
    )
    request = {"content": file.read_bytes(), "headers": {"Content-Type": media_type}}
    with connected() as client:
        loaded = client.call("PUT", f"/v1/master-data/{kind}", **request)
    print(f"{kind}: {loaded['records']:,} loaded")
