"""The bill's currency, from the marks on the page and the seller's country."""

from dataclasses import replace

from tiltgrid.document.extraction import Cell, DocumentType
from tiltgrid.extraction.decoding.evidence import Candidate, Evidence
from tiltgrid.extraction.values import countries, currencies

# A till counts in its country's money, as does an invoice that shows no other country.
_BY_COUNTRY = 0.8
_AT_HOME = 0.99
_AMONG_OTHERS = 0.8


def currency_of(evidence: Evidence, total: Candidate | None, type: DocumentType) -> Cell | None:
    country = evidence.conventions.country
    marks = {codes for _, codes in currencies.printed(evidence.text, country)}
    if not marks:
        own = currencies.of_country(country)
        is_at_home = type == "receipt" or countries.is_only(evidence.text, country)
        confidence = _AT_HOME if is_at_home else _BY_COUNTRY
        return Cell(value=own, text=None, confidence=confidence, origin="derived") if own else None
    near = _beside(evidence, total) if total else []
    found = currencies.resolve(evidence.printed(near), evidence.text, evidence.conventions)
    if not found:
        return None
    code, mark = found
    settled = bool(near) or all(code in codes for codes in marks)
    places = (i for i in (*near, *range(len(evidence.tokens))) if _shows(evidence, i, mark))
    place = next(places, total.tokens[0] if total else 0)
    cell = evidence.cell(Candidate(code, [place], 0.0), 1.0 if settled else _AMONG_OTHERS)
    return replace(cell, text=mark)


def _beside(evidence: Evidence, total: Candidate) -> list[int]:
    """The total's phrase if a mark stands in it, or else its line if one does."""
    first = evidence.tokens[total.tokens[0]]
    line = list(evidence.between(first.line, first.line))
    phrase = [index for index in line if evidence.tokens[index].phrase == first.phrase]
    for near in (phrase, line):
        if any(currencies.printed(evidence.printed(near), evidence.conventions.country)):
            return near
    return []


def _shows(evidence: Evidence, index: int, mark: str) -> bool:
    text = evidence.tokens[index].text.rstrip(".:")
    return text == mark or (text == "$" and text in mark)
