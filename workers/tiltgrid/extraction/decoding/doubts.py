"""What the network is not sure enough of for a bill to be booked unseen."""

from collections.abc import Iterator, Mapping

from tiltgrid.document.extraction import Document, Reason
from tiltgrid.document.fields import REQUIRED_FIELDS, Kind, caption
from tiltgrid.extraction.decoding.candidates import candidates
from tiltgrid.extraction.decoding.evidence import Evidence, probability
from tiltgrid.extraction.values import identifiers, mentions

SAFE = 0.95
_BOOKED = (*REQUIRED_FIELDS, "iban", "tax_total")
# Where one of these is absent, the network must also be sure that it is not printed.
_OPTIONAL = ("invoice_number", "iban", "tax_total")
_OVERLOOKED = 0.1


def doubts(document: Document, types: Mapping[str, float], evidence: Evidence) -> Iterator[Reason]:
    # A receipt is booked like an invoice, so to mix those two up does no harm.
    alike = ("invoice", "receipt") if document.type in ("invoice", "receipt") else (document.type,)
    if sum(types[kind] for kind in alike) < SAFE:
        yield Reason("type_unsure", f"Its type, {caption(document.type)}, is not sure.")
    for name in _OPTIONAL:
        if name not in document.fields and _may_be_printed(evidence, name):
            yield Reason(f"{name}_unsure", f"The {caption(name)} may be there, but was not read.")
    if due := _other_due(document, evidence):
        yield Reason("amount_due_unsure", f"The amount due may be {due}.")


def weak_cells(document: Document) -> Iterator[Reason]:
    for name in _BOOKED:
        if (cell := document.fields.get(name)) and cell.confidence < SAFE:
            yield Reason(f"{name}_unsure", f"The {caption(name)} {cell.value} is not sure.")


def _other_due(document: Document, evidence: Evidence) -> str | None:
    """The sums vouch for an amount due that was chosen, but not against another that was not."""
    known = {document.fields[n].value for n in ("total", "amount_due") if n in document.fields}
    explained: set[int] = set()
    # Beside one that is plainly printed, another has to be likely in its own right.
    least = _OVERLOOKED
    for due in candidates(evidence, "amount_due", Kind.AMOUNT):
        if not known.isdisjoint({due.value, due.value.lstrip("-")}):
            explained.update(due.tokens)
            least = max(least, probability(due.odds) / 2)
        elif probability(due.odds) > least and explained.isdisjoint(due.tokens):
            return due.value
    return None


def _may_be_printed(evidence: Evidence, name: str) -> bool:
    if probability(evidence.scores(name).max()) > _OVERLOOKED:
        return True
    return name == "iban" and _shows_payee_account(evidence.text)


def _shows_payee_account(text: str) -> bool:
    """An account in a sentence on direct debit is the buyer's."""
    lines = text.splitlines()
    debited = {
        iban
        for index, line in enumerate(lines)
        if mentions.says(line, "debit")
        for iban in identifiers.ibans("\n".join(lines[max(index - 1, 0) : index + 3]))
    }
    return any(map(identifiers.iban_is_valid, set(identifiers.ibans(text)) - debited))
