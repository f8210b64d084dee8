"""A stage's inputs or outputs for one request, by the names that Triton knows them by."""

from collections.abc import Mapping
from typing import Any

from numpy.typing import NDArray

Arrays = Mapping[str, NDArray[Any]]
