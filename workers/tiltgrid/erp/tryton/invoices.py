"""One invoice a bill, however often and however late an event comes.

An invoice's comment names its bill and revision. Every write states what it last read, and Tryton
refuses it if that has changed.
"""

import re
from collections.abc import Callable

from tiltgrid.document.plain_text import printable
from tiltgrid.erp.payable import Payable
from tiltgrid.erp.tryton import lookups
from tiltgrid.erp.tryton.rpc import OvertakenError, Record, RefusalError, Tryton
from tiltgrid.erp.tryton.values import invoice_values

_INVOICE = "account.invoice"
_FIELDS = ("company", "state", "comment", "rec_name", "lines", "taxes", "_timestamp")
_ORIGINAL = "The original, from tiltgrid"


def draft(tryton: Tryton, payable: Payable) -> int:
    """Makes or updates the bill's draft, and leaves `tryton` in its company."""
    found = _invoice(tryton, payable)
    if found and _is_current(found, payable):
        return int(found["id"])
    standing = found if found and found["state"] != "cancelled" else None
    if standing:
        _check_is_draft(standing)
    company = tryton.company = lookups.company(tryton, payable)
    supplier = lookups.supplier(tryton, payable)
    values = invoice_values(tryton, payable, supplier["id"])
    values["comment"] = f"{_mark(payable)}{payable.document.revision}\n{values['comment']}"
    if standing and standing["company"] == company:
        return _update(tryton, payable, standing, values)
    if standing:
        withdraw(tryton, payable)
        return draft(tryton, payable)
    # Tryton has no unique key for a draft. So making one also writes, in the same transaction, to
    # the supplier, who must be unchanged since before the search that found no draft.
    if _invoice(tryton, payable) != found:
        raise OvertakenError
    tryton.company = company
    values["alternative_payees"] = [("write", [supplier["id"]], {})]
    (made,) = tryton.call(f"{_INVOICE}.create", [values], unchanged={"party.party": supplier})
    return int(made)


def withdraw(tryton: Tryton, payable: Payable) -> int | None:
    """Cancels the draft. It is not deleted, so that an older event cannot make it again."""
    found = _invoice(tryton, payable)
    if found and found["state"] != "cancelled" and not _is_current(found, payable):
        _check_is_draft(found)
        tryton.call(f"{_INVOICE}.cancel", [found["id"]], unchanged={_INVOICE: found})
    return found["id"] if found else None


def attach(tryton: Tryton, invoice: int, source: str, original: Callable[[], bytes | None]) -> None:
    values = {"resource": f"{_INVOICE},{invoice}", "description": _ORIGINAL}
    ours = [(name, "=", value) for name, value in values.items()]
    if not tryton.search("ir.attachment", ours) and (data := original()) is not None:
        name = printable(re.split(r"[/\\]", source)[-1]).strip() or "original"
        tryton.call("ir.attachment.create", [values | {"name": name, "data": data}])
    # Two connectors may both have found none.
    if spare := [one["id"] for one in tryton.search("ir.attachment", ours)[1:]]:
        try:
            tryton.call("ir.attachment.delete", spare)
        except RefusalError as error:
            if len(tryton.search("ir.attachment", ours)) > 1:
                raise
            raise OvertakenError from error


def _update(tryton: Tryton, payable: Payable, found: Record, values: Record) -> int:
    for rows in ("lines", "taxes"):
        values[rows].insert(0, ("delete", found[rows]))
    try:
        tryton.call(f"{_INVOICE}.write", [found["id"]], values, unchanged={_INVOICE: found})
    except RefusalError as error:
        if _invoice(tryton, payable) == found:
            raise
        raise OvertakenError from error
    return int(found["id"])


def _mark(payable: Payable) -> str:
    return f"tiltgrid {payable.document.document_id} revision "


def _invoice(tryton: Tryton, payable: Payable) -> Record | None:
    """The bill's invoice in any company; `tryton` is left in that one."""
    domain = [("type", "=", "in"), ("comment", "like", f"%{_mark(payable)}%")]
    found: dict[int, Record] = {}
    for company in lookups.companies(tryton):
        tryton.company = company
        found |= {one["id"]: one for one in tryton.search(_INVOICE, domain, *_FIELDS)}
    if not found:
        return None
    # A clerk's copy has the comment too, so the first that stands counts.
    standing = [key for key in found if found[key]["state"] != "cancelled"]
    invoice = found[min(standing, default=max(found))]
    tryton.company = invoice["company"]
    return invoice


def _is_current(invoice: Record, payable: Payable) -> bool:
    revision = re.search(rf"{_mark(payable)}(\d+)", invoice["comment"])
    return revision is not None and int(revision[1]) >= payable.document.revision


def _check_is_draft(invoice: Record) -> None:
    if invoice["state"] != "draft":
        raise RefusalError(
            f"Tryton's invoice {invoice['rec_name']} is {invoice['state']}, and was left as it is. "
            "Cancel it there or set it back to draft, then try again."
        )
