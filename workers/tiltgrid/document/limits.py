"""How much work one file may cause."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Limits:
    """A mail or archive counts as one file. `unpacked_mb` also bounds a PDF's packed streams."""

    file_mb: int = 100
    pages: int = 500
    page_megapixels: int = 80
    unpacked_mb: int = 300
    nesting: int = 3
    seconds: float = 1800
