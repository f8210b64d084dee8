"""The record of how one document writes its values."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Conventions:
    """None is "not settled". `decimal_mark` is "" where amounts have no decimals at all."""

    decimal_mark: str | None = None
    day_first: bool | None = None
    country: str | None = None


UNSETTLED = Conventions()
