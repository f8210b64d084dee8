"""What a user wants to know of a document: questions, and schemas of named ones."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from tiltgrid.document.errors import InvalidError
from tiltgrid.document.fields import Kind

MOST_QUESTIONS = 100
MOST_OPTIONS = 50
LONGEST_QUESTION = 300
LONGEST_OPTION = 60


class QuestionError(InvalidError):
    code = "bad_question"


class ValueType(StrEnum):
    ID = "id"
    TEXT = "text"
    AMOUNT = "amount"
    NUMBER = "number"
    DATE = "date"
    YES_NO = "yes/no"
    CHOICE = "choice"


@dataclass(frozen=True)
class Question:
    """Without a type, the answer is words of the page, or yes or no."""

    text: str
    type: ValueType | None = None
    options: tuple[str, ...] = ()
    is_column: bool = False

    def __post_init__(self) -> None:
        _check_text("A question", self.text, LONGEST_QUESTION)
        for option in self.options:
            _check_text("An option", option, LONGEST_OPTION)
        if self.type is not ValueType.CHOICE:
            if self.options:
                raise QuestionError("Only a choice has options")
        elif not 2 <= len(set(self.options)) == len(self.options) <= MOST_OPTIONS:
            raise QuestionError(f"A choice needs 2 to {MOST_OPTIONS} different options")
        if self.is_column and self.is_inferred:
            raise QuestionError(f"A column is read from the page, and cannot be a {self.type}")

    @property
    def is_figure(self) -> bool:
        return self.type in (ValueType.AMOUNT, ValueType.NUMBER, ValueType.DATE)

    @property
    def is_inferred(self) -> bool:
        return bool(self.choices)

    @property
    def choices(self) -> tuple[str, ...]:
        return ("yes", "no") if self.type is ValueType.YES_NO else self.options

    @property
    def kind(self) -> Kind:
        """How its values are written and compared."""
        return Kind.ID if self.is_inferred else Kind(self.type or Kind.TEXT)


@dataclass(frozen=True, kw_only=True)
class Schema:
    name: str
    fields: Mapping[str, Question] = field(default_factory=dict)
    tables: Mapping[str, Mapping[str, Question]] = field(default_factory=dict)

    @property
    def questions(self) -> dict[str, Question]:
        """The fields by their names, and the columns as `table.column`."""
        return dict(self.fields) | {
            f"{table}.{name}": question
            for table, columns in self.tables.items()
            for name, question in columns.items()
        }


def _check_text(what: str, text: str, longest: int) -> None:
    if not text.strip():
        raise QuestionError(f"{what} is empty")
    if len(text) > longest:
        raise QuestionError(f"{what} has more than {longest} characters")
    if not "".join(text.split()).isprintable():
        raise QuestionError(f"{what} holds a character that cannot be printed")
