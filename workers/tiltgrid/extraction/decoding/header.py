"""The header fields that stand by themselves: parties, identifiers and dates."""

import numpy as np

from tiltgrid.document.extraction import Cell, DocumentType
from tiltgrid.document.fields import HEADER_FIELDS, Kind
from tiltgrid.extraction.decoding import names
from tiltgrid.extraction.decoding.candidates import candidates
from tiltgrid.extraction.decoding.evidence import Candidate, Evidence

# The log odds that a field is not printed at all. Nearly every bill shows these.
_ABSENT = {"issue_date": -6.0, "seller_name": -6.0, "seller_address": -2.5, "invoice_number": -1.5}
_ABSENT_ON_INVOICE = _ABSENT | {"invoice_number": -5.0, "buyer_name": -3.0}
_USUALLY_ABSENT = -0.3
# A seller may print several of these, and any of them is right.
_SEVERAL = ("iban", "bic", "seller_tax_id", "seller_address")
_OTHER_PARTY = {
    f"{own}_{part}": f"{other}_{part}"
    for own, other in (("seller", "buyer"), ("buyer", "seller"))
    for part in ("name", "address", "tax_id")
}


def choose(evidence: Evidence, name: str, type: DocumentType) -> Cell | None:
    found = candidates(evidence, name, HEADER_FIELDS[name])
    found = [one for one in found if not _is_the_other_partys(evidence, name, one)]
    absent = (_ABSENT if type == "receipt" else _ABSENT_ON_INVOICE).get(name, _USUALLY_ABSENT)
    if not found or found[0].odds < absent:
        return None
    best, *others = found
    rivals = [other.odds for other in others if _is_rival(name, best, other)]
    # However seldom a field is absent, a weak best guess may still be the wrong place.
    odds = np.array([best.odds, max(absent, -1.5), *rivals])
    return evidence.cell(best, float(np.exp(best.odds - np.logaddexp.reduce(odds))))


def _is_the_other_partys(evidence: Evidence, name: str, candidate: Candidate) -> bool:
    if name not in _OTHER_PARTY:
        return False
    own, other = (
        evidence.scores(n)[list(candidate.tokens)].mean() for n in (name, _OTHER_PARTY[name])
    )
    return bool(other > max(own + 1, 0))


def _is_rival(name: str, best: Candidate, other: Candidate) -> bool:
    if name in _SEVERAL:
        return False
    return HEADER_FIELDS[name] is not Kind.TEXT or names.are_rivals(best.value, other.value)
