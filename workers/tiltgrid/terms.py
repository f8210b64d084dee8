"""The words that the service and its clients share."""

from typing import Literal, get_args

Status = Literal["queued", "running", "succeeded", "failed", "cancelled"]
Lane = Literal["interactive", "bulk"]
# What an API key may do. `admin` includes all the others.
Scope = Literal["ingest", "read", "review", "erp", "admin"]

STATUSES: tuple[Status, ...] = get_args(Status)
UNFINISHED: tuple[Status, ...] = ("queued", "running")
LANES: tuple[Lane, ...] = get_args(Lane)
