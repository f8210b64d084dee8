"""Pages with their targets, from label files and from the generator."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from tiltgrid.document.page import Page
from tiltgrid.extraction.inputs import page_input
from tiltgrid.models.bertgrid.tensors import PageInput
from tiltgrid.reading.tokens import Token, tokenise
from tiltgrid.training.alignment import align
from tiltgrid.training.labels import Record
from tiltgrid.training.marked import MarkedDocument
from tiltgrid.training.targets import Targets, from_marks


@dataclass(frozen=True, kw_only=True)
class Example:
    page: PageInput
    targets: Targets
    type: str | None
    is_first: bool


def labelled_examples(record: Record, pages: Sequence[Page]) -> list[Example]:
    tokenised = tokenise(pages)
    tokens = [token for page in tokenised for token in page]
    return list(_by_page(record, pages, tokenised, align(record, tokens))) if tokens else []


def generated_examples(document: MarkedDocument) -> list[Example]:
    tokenised = tokenise(document.pages)
    targets = from_marks(document, tokenised)
    return list(_by_page(document.record, document.pages, tokenised, targets))


def _by_page(
    record: Record, pages: Sequence[Page], tokenised: list[list[Token]], targets: Targets
) -> Iterator[Example]:
    start = 0
    for page, tokens in zip(pages, tokenised, strict=True):
        own = slice(start, start + len(tokens))
        if tokens:
            yield Example(
                page=page_input(tokens, page.aspect),
                targets=Targets(targets.classes[own], targets.row_edges[own]),
                type=record.get("type"),
                is_first=start == 0,
            )
        start = own.stop
