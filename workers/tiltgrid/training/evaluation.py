"""The pipeline run over a label file."""

from collections.abc import Iterable, Iterator, Sequence

from tiltgrid.document import result
from tiltgrid.document.errors import InputError
from tiltgrid.document.extraction import Document
from tiltgrid.document.limits import Limits
from tiltgrid.document.part import Part
from tiltgrid.document.request import Request
from tiltgrid.extraction.requested import Networks, documents_for
from tiltgrid.reading.files import read
from tiltgrid.training.labels import Labelled
from tiltgrid.training.scoring import Scores


def parts_of(one: Labelled, limits: Limits, *, given_text: bool) -> Sequence[Part]:
    """Embedded XML is ignored, as it is the network that is measured."""
    if page := one.given_page(preferred=given_text):
        return [Part(pages=(page,))]
    return one.selection.of(read(one.data(), limits, xml=False))


def evaluated(
    labelled: Iterable[Labelled],
    request: Request,
    networks: Networks,
    scores: Scores,
    limits: Limits,
    *,
    given_text: bool,
) -> Iterator[result.Result]:
    """Each document's result, added to `scores` on the way."""
    for one in labelled:
        documents: Sequence[Document] = ()
        try:
            documents = documents_for(
                request, parts_of(one, limits, given_text=given_text), networks
            )
            yield result.succeeded(one.source, documents)
        except InputError as error:
            yield result.failed(one.source, error.code, str(error))
        scores.add(one.record, documents)
