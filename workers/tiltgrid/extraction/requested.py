"""A file's documents as a request wants them: by either engine or by a schema, with answers."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from tiltgrid.document.extraction import Document
from tiltgrid.document.part import Part
from tiltgrid.document.request import Engine, Request
from tiltgrid.document.schema import Schema
from tiltgrid.extraction import pipeline
from tiltgrid.extraction.asking.answers import answered, by_schema
from tiltgrid.extraction.asking.bills import scored_by_tilt
from tiltgrid.extraction.asking.second_opinion import with_second_opinion
from tiltgrid.extraction.checks import without_doubles
from tiltgrid.models.scorer import Scorer
from tiltgrid.models.tilt.tensors import Answerer


@dataclass(frozen=True)
class Networks:
    """Each is loaded when it is first called for, as a request may need only one."""

    scorer: Callable[[], Scorer]
    answerer: Callable[[], Answerer]
    second_opinion: bool = True

    def load_for(self, request: Request) -> None:
        if request.engine is Engine.BERTGRID:
            self.scorer()
        if request.engine is Engine.TILT or request.questions:
            self.answerer()


def documents_for(
    request: Request, parts: Iterable[Part], networks: Networks
) -> tuple[Document, ...]:
    if request.schema:
        documents = tuple(_custom(part, request.schema, networks.answerer()) for part in parts)
    elif request.engine is Engine.TILT:
        documents = tuple(without_doubles(d for p in parts for d in _bills(p, networks.answerer())))
    else:
        documents = pipeline.documents_in(parts, networks.scorer())
        if networks.second_opinion:
            documents = tuple(with_second_opinion(d, networks.answerer) for d in documents)
    if not request.questions:
        return documents
    return tuple(answered(d, request.questions, networks.answerer()) for d in documents)


def _bills(part: Part, answerer: Answerer) -> list[Document]:
    pages = list(scored_by_tilt(part.pages, answerer))
    return pipeline.documents_on(part, pages, answerer.model if pages else None)


def _custom(part: Part, schema: Schema, answerer: Answerer) -> Document:
    document = by_schema(part.pages, schema, answerer)
    if not any(page.lines for page in part.pages):
        document = replace(document, reasons=pipeline.reasons_for_no_text(part))
    return replace(document, attachment=part.attachment)
