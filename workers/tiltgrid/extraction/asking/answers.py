"""Questions and schemas, answered over any number of pages."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from tiltgrid.document.extraction import Answer, Cell, Cells, Document, Reason
from tiltgrid.document.page import Page
from tiltgrid.document.schema import Question, Schema
from tiltgrid.extraction.asking.cells import Typist
from tiltgrid.extraction.asking.inputs import tilt_input
from tiltgrid.extraction.asking.reply import Reply, replies_to
from tiltgrid.extraction.decoding.doubts import SAFE
from tiltgrid.models.tilt.tensors import Answerer
from tiltgrid.reading.tokens import tokenise

# What the decoder attends to at once. Each such run of pages of a longer document is asked apart.
_TOKENS_AT_ONCE = 6000
_PAGES_AT_ONCE = 20


def answered(document: Document, questions: Sequence[str], answerer: Answerer) -> Document:
    found: list[list[Cell | None]] = [[] for _ in questions]
    for typist, replies in _asked(document.read_pages, list(map(Question, questions)), answerer):
        for cells, reply in zip(found, replies, strict=True):
            cells.append(typist.field(reply))
    answers = (Answer(text, _surest(cells)) for text, cells in zip(questions, found, strict=True))
    return replace(document, answers=tuple(answers))


def by_schema(pages: Sequence[Page], schema: Schema, answerer: Answerer) -> Document:
    questions = schema.questions
    found: dict[str, list[Cell | None]] = {name: [] for name in schema.fields}
    absent = dict.fromkeys(schema.fields, 1.0)
    tables: dict[str, tuple[Cells, ...]] = dict.fromkeys(schema.tables, ())
    for typist, listed in _asked(pages, list(questions.values()), answerer):
        replies = dict(zip(questions, listed, strict=True))
        for name, cells in found.items():
            cells.append(typist.field(replies[name]))
            absent[name] = min(absent[name], replies[name].absent)
        for table, columns in schema.tables.items():
            tables[table] += tuple(typist.rows({c: replies[f"{table}.{c}"] for c in columns}))
    fields = {name: cell for name, cells in found.items() if (cell := _surest(cells))}
    sureness = absent | {name: cell.confidence for name, cell in fields.items()}
    for table, rows in tables.items():
        sureness[table] = min((c.confidence for row in rows for c in row.values()), default=1)
    return Document(
        type="other",
        model=answerer.model,
        schema_name=schema.name,
        pages=tuple(page.number for page in pages),
        reasons=tuple(
            Reason(f"{name}_unsure", f"What was read for {name} is not sure.")
            for name, chance in sureness.items()
            if chance < SAFE
        ),
        fields=fields,
        tables=tables,
        read_pages=tuple(pages),
    )


def _asked(
    pages: Sequence[Page], questions: Sequence[Question], answerer: Answerer
) -> Iterator[tuple[Typist, list[Reply]]]:
    for run in _runs(pages) if questions else ():
        tokenised = tokenise(run)
        replies = replies_to(questions, tilt_input(run, tokenised), answerer)
        yield Typist(run, [token for own in tokenised for token in own]), replies


def _runs(pages: Sequence[Page]) -> list[list[Page]]:
    runs: list[list[Page]] = []
    size = 0
    for page, tokens in zip(pages, tokenise(pages), strict=True):
        size += len(tokens)
        if not runs or size > _TOKENS_AT_ONCE or len(runs[-1]) == _PAGES_AT_ONCE:
            runs.append([])
            size = len(tokens)
        runs[-1].append(page)
    return runs


def _surest(cells: Sequence[Cell | None]) -> Cell | None:
    """A run of pages that does not mention a thing says no, which does not outweigh a yes."""
    return max(
        filter(None, cells),
        key=lambda cell: (not (cell.inferred and cell.value == "no"), cell.confidence),
        default=None,
    )
