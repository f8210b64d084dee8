"""What the network is not sure enough of for a bill to be booked unseen."""

from collections.abc import Iterator, Mapping

from tiltgrid.document.extraction import Document, Reason
from tiltgrid.document.fields import caption
from tiltgrid.extraction.decoding.evidence import Evidence, probability
from tiltgrid.extraction.values import identifiers

SAFE = 0.97
_BOOKED = (
    "invoice_number",
    "issue_date",
    "currency",
    "seller_name",
    "iban",
    "tax_total",
    "total",
    "amount_due",
)
# Where one of these is absent, the network must also be sure that it is not printed.
_OPTIONAL = ("invoice_number", "iban", "tax_total")
_OVERLOOKED = 0.1


def doubts(document: Document, types: Mapping[str, float], evidence: Evidence) -> Iterator[Reason]:
    # A receipt is booked like an invoice, so to mix those two up does no harm.
    alike = ("invoice", "receipt") if document.type in ("invoice", "receipt") else (document.type,)
    if sum(types[kind] for kind in alike) < SAFE:
        yield Reason("type_unsure", f"It is not sure that this is a {caption(document.type)}.")
    for name in _OPTIONAL:
        if name not in document.fields and _may_be_printed(evidence, name):
            yield Reason(f"{name}_unsure", f"The {caption(name)} may be there, but was not read.")


def weak_cells(document: Document) -> Iterator[Reason]:
    for name in _BOOKED:
        if (cell := document.fields.get(name)) and cell.confidence < SAFE:
            yield Reason(f"{name}_unsure", f"The {caption(name)} {cell.value} is not sure.")


def _may_be_printed(evidence: Evidence, name: str) -> bool:
    if name == "iban" and any(map(identifiers.iban_is_valid, identifiers.ibans(evidence.text))):
        return True
    return probability(evidence.scores(name).max()) > _OVERLOOKED
