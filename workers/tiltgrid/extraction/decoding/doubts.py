"""What the network is not sure enough of for a bill to be booked unseen."""

from collections.abc import Iterator, Mapping

from tiltgrid.document.extraction import Document, Reason
from tiltgrid.document.fields import REQUIRED_FIELDS, Kind, caption
from tiltgrid.extraction.decoding.candidates import candidates
from tiltgrid.extraction.decoding.evidence import Evidence, probability
from tiltgrid.extraction.values import identifiers

SAFE = 0.97
_BOOKED = (*REQUIRED_FIELDS, "iban", "tax_total")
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
    # The sums vouch for an amount due that was chosen, but not against another that was not.
    known = {document.fields[n].value for n in ("total", "amount_due") if n in document.fields}
    for due in candidates(evidence, "amount_due", Kind.AMOUNT):
        if probability(due.odds) > _OVERLOOKED and known.isdisjoint(
            {due.value, due.value.lstrip("-")}
        ):
            yield Reason("amount_due_unsure", f"The amount due may be {due.value}.")
            break


def weak_cells(document: Document) -> Iterator[Reason]:
    for name in _BOOKED:
        if (cell := document.fields.get(name)) and cell.confidence < SAFE:
            yield Reason(f"{name}_unsure", f"The {caption(name)} {cell.value} is not sure.")


def _may_be_printed(evidence: Evidence, name: str) -> bool:
    if name == "iban" and any(map(identifiers.iban_is_valid, identifiers.ibans(evidence.text))):
        return True
    return probability(evidence.scores(name).max()) > _OVERLOOKED
