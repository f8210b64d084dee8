"""Which of the documents that a job's new run finds is which of its earlier bills."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from sqlalchemy.orm import Session

from tiltgrid.document.extraction import Document, Reason
from tiltgrid.payables import duplicates, revisions
from tiltgrid.payables.bill_tables import Bill
from tiltgrid.payables.revision import READINGS, Revision

NOT_FOUND = Reason("not_found_again", "A later reading did not find this as a bill of its own.")
_OVERLAP = Reason("pages_already_used", "These pages were read before as a part of another bill.")


@dataclass(frozen=True, eq=False)
class Earlier:
    """`settled` says that the bill has gone to the ERP, or that a person has worked on it."""

    bill: Bill
    last: Revision
    settled: bool


@dataclass
class Changes:
    """What a run changes. Settled bills are not in it."""

    read: list[tuple[Document, Earlier | None]] = field(default_factory=list)
    not_found: list[Earlier] = field(default_factory=list)


def earlier(session: Session, bill: Bill) -> Earlier:
    history = revisions.history(session, bill.id)
    untouched = (*READINGS, "rechecked")
    settled = any(one.state != "review" or one.change.kind not in untouched for one in history)
    return Earlier(bill, history[-1], settled)


def changes(documents: Sequence[Document], bills: Sequence[Earlier]) -> Changes:
    pairs = _paired(documents, bills)
    settled = [one.last.document for one in bills if one.settled]
    found = Changes(not_found=[one for one in bills if not (one.settled or one in pairs.values())])
    for index, document in enumerate(documents):
        if index in pairs and pairs[index].settled:
            continue
        if any(_overlap(document, other) for other in settled):
            document = replace(document, reasons=(*document.reasons, _OVERLAP))
        found.read.append((document, pairs.get(index)))
    return found


def _paired(documents: Sequence[Document], bills: Sequence[Earlier]) -> dict[int, Earlier]:
    """By place and number, then by either: a new split moves bills, a new model misreads them."""
    pairs: dict[int, Earlier] = {}
    left = list(bills)
    for key in (lambda one: (_start(one), _number(one)), _number, _start):
        waiting: dict[object, list[Earlier]] = {}
        for one in left:
            waiting.setdefault(key(one.last.document), []).append(one)
        waiting.pop(None, None)
        for index, document in enumerate(documents):
            if index not in pairs and (fitting := waiting.get(key(document))):
                pairs[index] = fitting.pop(0)
                left.remove(pairs[index])
    return pairs


def _start(document: Document) -> object:
    return document.attachment, document.pages[:1]


def _number(document: Document) -> object:
    number = duplicates.number_of(document)
    return (document.attachment, number) if number else None


def _overlap(one: Document, other: Document) -> bool:
    return one.attachment == other.attachment and not set(one.pages).isdisjoint(other.pages)
