"""The folders that lie beside the package in the repository, and inside it in a wheel."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
_ROOT = _PACKAGE if (_PACKAGE / "schemas").is_dir() else _PACKAGE.parents[1]

SCHEMAS = _ROOT / "schemas"
TRITON_MODELS = _ROOT / "triton_models"
