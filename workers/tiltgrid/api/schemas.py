"""The files in schemas/. `python -m tiltgrid.api.schemas` rewrites them."""

import json

from tiltgrid.api.app import app
from tiltgrid.api.models import Result
from tiltgrid.folders import SCHEMAS


def texts() -> dict[str, str]:
    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    schemas = {
        "openapi.json": app.openapi(),
        "result.schema.json": dialect | Result.model_json_schema(),
    }
    return {name: json.dumps(schema, indent=2) + "\n" for name, schema in schemas.items()}


if __name__ == "__main__":
    for name, text in texts().items():
        (SCHEMAS / name).write_text(text)
