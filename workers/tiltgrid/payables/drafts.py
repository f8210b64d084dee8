"""A bill as it would be with a person's edits, checked again from the start."""

from dataclasses import dataclass, replace
from functools import cache

from sqlalchemy.orm import Session

from tiltgrid.document.amounts import number_in
from tiltgrid.document.extraction import Reason
from tiltgrid.document.fields import REQUIRED_FIELDS
from tiltgrid.extraction.checks import rechecked
from tiltgrid.extraction.values import conventions
from tiltgrid.payables import accounts, bills, duplicates, holds, master_data, words
from tiltgrid.payables.bill_tables import Bill
from tiltgrid.payables.edits import Editor, Edits
from tiltgrid.payables.holds import Verdict
from tiltgrid.payables.master_files.records import Vendor
from tiltgrid.payables.revision import Revision

AWAITING = Reason("awaiting_approval", "Nothing is wrong, but a person has yet to approve this.")
REJECTED = "rejected"

_EXPLICIT = (duplicates.CODE, accounts.CODE)
_MISSING = tuple(f"{name}_missing" for name in REQUIRED_FIELDS)
_NEGATIVE = Reason("total_negative", "A total is never negative. Make the bill a credit note.")
_BLOCKING = (*_MISSING, "not_a_bill", _NEGATIVE.code)
_PAGES_FOR_CONVENTIONS = 3


@dataclass(frozen=True)
class Draft:
    """Made from `base`. `faults` names the entries that were left out as unusable."""

    base: Revision
    verdict: Verdict
    faults: dict[str, str]

    @property
    def blocking(self) -> list[Reason]:
        """The reasons that no approval can set aside."""
        return [reason for reason in self.verdict.document.reasons if reason.code in _BLOCKING]

    @property
    def explicit(self) -> list[Reason]:
        """The reasons that an approval must name."""
        return [reason for reason in self.verdict.document.reasons if reason.code in _EXPLICIT]


def draft(session: Session, bill: Bill, edits: Edits, *, lock: bool) -> Draft:
    """Writes nothing. `lock` is for a caller that will save the outcome."""
    last = bills.newest(session, bill)

    @cache
    def habits() -> conventions.Conventions:
        pages = words.load(session, bill.id, last.document.pages[:_PAGES_FOR_CONVENTIONS])
        return conventions.infer("\n".join(page.text for page in pages))

    editor = Editor(last.document, habits)
    document = editor.apply(edits)
    vendor_id = last.booking.vendor_id if last.booking.vendor_chosen else None
    if edits.vendor_id is not None:
        vendor_id = edits.vendor_id
        if vendor_id and not master_data.get(session, Vendor, vendor_id):
            editor.faults["vendor_id"] = "There is no vendor with this id."
    document = rechecked(last.document, document, _settled(edits, editor.faults))
    if (number_in(document.fields, "total") or 0) < 0:
        document = replace(document, reasons=(*document.reasons, _NEGATIVE))
    if lock:
        holds.lock(session, [document])
    return Draft(last, holds.judge(session, document, bill.content, vendor_id), editor.faults)


def _settled(edits: Edits, faults: dict[str, str]) -> set[str]:
    """The codes that are looked for anew, and the doubts about what a person has now set."""
    codes = {*holds.CODES, *_BLOCKING, AWAITING.code, REJECTED}
    if edits.type:
        codes |= {"type_unsure", "credit_sign_unclear"}
    for name in edits.fields:
        if f"fields.{name}" not in faults:
            codes |= {f"{name}_unsure", f"xml_{name}_differs", f"payment_code_{name}_differs"}
    return codes
