"""The pipeline run over a label file."""

from collections.abc import Iterable, Iterator, Sequence

from tiltgrid.document import result
from tiltgrid.document.errors import InputError
from tiltgrid.document.extraction import Document
from tiltgrid.document.limits import Limits
from tiltgrid.document.part import Part
from tiltgrid.extraction.pipeline import documents_of, extract
from tiltgrid.models.scorer import Scorer
from tiltgrid.training.labels import Labelled
from tiltgrid.training.scoring import Scores


def evaluated(
    labelled: Iterable[Labelled],
    scorer: Scorer,
    scores: Scores,
    limits: Limits,
    *,
    given_text: bool,
) -> Iterator[result.Result]:
    """Each document's result, added to `scores` on the way. Embedded XML is ignored."""
    for one in labelled:
        documents: Sequence[Document] = ()
        try:
            if page := one.given_page(preferred=given_text):
                documents = documents_of(Part(pages=(page,)), scorer)
            else:
                documents = extract(one.data(), scorer, limits=limits, xml=False)
            yield result.succeeded(one.source, documents)
        except InputError as error:
            yield result.failed(one.source, error.code, str(error))
        scores.add(one.record, documents)
