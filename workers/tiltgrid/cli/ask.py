"""tiltgrid ask"""

from contextlib import closing
from pathlib import Path
from typing import Annotated

from typer import Argument

from tiltgrid.cli import results
from tiltgrid.cli.extract import extracted
from tiltgrid.cli.formats import Format, FormatOption
from tiltgrid.document.request import Engine, Request
from tiltgrid.document.schema import Schema


def ask(
    file: Annotated[Path, Argument(exists=True, dir_okay=False, help="A PDF, picture or mail.")],
    questions: Annotated[list[str], Argument(help="In English.")],
    form: FormatOption = Format.TABLE,
) -> None:
    """Ask TILT about a file. Each answer is words of the page with their place, or yes or no."""
    request = Request(engine=Engine.TILT, schema=Schema(name="ask"), questions=tuple(questions))
    with closing(extracted([file], request)) as answered:
        results.show_answers(answered, form)
