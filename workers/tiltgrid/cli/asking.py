"""The options that say what is wanted of a file."""

from pathlib import Path
from typing import Annotated

from typer import Option

from tiltgrid.document.request import Engine, Request, engine_for

EngineOption = Annotated[Engine | None, Option(help="The network that reads bills.")]
SchemaOption = Annotated[
    Path | None,
    Option(exists=True, dir_okay=False, help="Your own fields, in place of a bill's. For TILT."),
]
QuestionsOption = Annotated[
    list[str] | None, Option("--question", help="Also ask this of each document.")
]


def request_of(engine: Engine | None, schema: Path | None, questions: list[str] | None) -> Request:
    from tiltgrid.document import schema_file

    return Request(
        engine=engine_for(engine, schema),
        schema=schema_file.load(schema) if schema else None,
        questions=tuple(questions or ()),
    )
