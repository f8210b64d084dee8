"""A document and what is asked about it."""

from dataclasses import dataclass

from tiltgrid.training.synth.blocks import Block


@dataclass(frozen=True, kw_only=True)
class Asked:
    """The answer is whatever is tagged `name`; a name that is tagged nowhere is absent.

    Only the types `choice` and `yes/no` have an `answer`, which is None if the pages do not say.
    """

    name: str
    type: str
    question: str
    options: tuple[str, ...] = ()
    answer: str | None = None
    is_column: bool = False


@dataclass(frozen=True, kw_only=True)
class Form:
    pages: tuple[Block, ...]
    asked: tuple[Asked, ...]
