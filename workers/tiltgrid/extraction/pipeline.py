"""What was read of a file, on its way to documents: serialise, infer, decode, decide."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice

from tiltgrid.document.extraction import Document, Reason
from tiltgrid.document.page import Page
from tiltgrid.document.part import Part
from tiltgrid.extraction.checks import checked, without_doubles
from tiltgrid.extraction.decoding.bill import decode
from tiltgrid.extraction.decoding.evidence import ScoredPage
from tiltgrid.extraction.inputs import page_input
from tiltgrid.extraction.splitting import bills
from tiltgrid.extraction.stated import with_einvoice, with_payment_codes
from tiltgrid.models.scorer import Scorer
from tiltgrid.reading.tokens import tokenise

_PAGES_AT_ONCE = 8
_NO_TEXT = Reason("no_text", "No text was found on any page.")


def documents_in(parts: Iterable[Part], scorer: Scorer) -> tuple[Document, ...]:
    return tuple(without_doubles(d for part in parts for d in documents_of(part, scorer)))


def documents_of(part: Part, scorer: Scorer) -> list[Document]:
    pages = list(_scored(part.pages, scorer))
    return documents_on(part, pages, scorer.model if pages else None)


def documents_on(part: Part, pages: Sequence[ScoredPage], model: str | None) -> list[Document]:
    """`pages` are those of the part that have text."""
    if part.einvoice:
        seen = replace(decode(pages), model=model) if pages else None
        documents = [with_einvoice(part.einvoice, seen, part.pages)]
    elif pages:
        documents = [replace(document, model=model) for document in bills(pages)]
    else:
        numbers = tuple(page.number for page in part.pages)
        reasons = reasons_for_no_text(part)
        return [Document(type="other", attachment=part.attachment, pages=numbers, reasons=reasons)]
    return [_decided(document, part) for document in documents]


def reasons_for_no_text(part: Part) -> tuple[Reason, ...]:
    return tuple(_faults(part)) or (_NO_TEXT,)


def _faults(part: Part) -> Iterator[Reason]:
    if part.error:
        what = "The embedded e-invoice" if part.pages else "This attachment"
        yield Reason(part.error.code, f"{what} could not be read. {part.error}")


def _scored(pages: Sequence[Page], scorer: Scorer) -> Iterator[ScoredPage]:
    written = (
        (page, tokens) for page, tokens in zip(pages, tokenise(pages), strict=True) if tokens
    )
    while batch := list(islice(written, _PAGES_AT_ONCE)):
        scores = scorer.score([page_input(tokens, page.aspect) for page, tokens in batch])
        yield from (ScoredPage(*page, own) for page, own in zip(batch, scores, strict=True))


def _decided(document: Document, part: Part) -> Document:
    codes = [code for code in part.payment_codes if code.page in document.pages]
    pages = tuple(page for page in part.pages if page.number in document.pages)
    document = with_payment_codes(document, codes, pages)
    reasons = (*_faults(part), *document.reasons)
    return checked(replace(document, attachment=part.attachment, reasons=reasons, read_pages=pages))
