"""What is wanted of a file."""

from dataclasses import dataclass
from enum import StrEnum

from tiltgrid.document.schema import MOST_QUESTIONS, Question, QuestionError, Schema


class Engine(StrEnum):
    BERTGRID = "bertgrid"
    TILT = "tilt"


def engine_for(chosen: Engine | None, schema: object) -> Engine:
    return chosen or (Engine.TILT if schema else Engine.BERTGRID)


@dataclass(frozen=True, kw_only=True)
class Request:
    """With a schema, its fields are read in place of a bill's. Questions are answered as well."""

    engine: Engine = Engine.BERTGRID
    schema: Schema | None = None
    questions: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if self.schema and self.engine is not Engine.TILT:
            raise QuestionError("Only the engine `tilt` reads a schema")
        if len(self.questions) > MOST_QUESTIONS:
            raise QuestionError(f"At most {MOST_QUESTIONS} questions can be asked at once")
        for text in self.questions:
            Question(text)


BILLS = Request()
