"""What an API key may do. `admin` includes all the others."""

from typing import Literal

Scope = Literal["ingest", "read", "review", "erp", "admin"]
