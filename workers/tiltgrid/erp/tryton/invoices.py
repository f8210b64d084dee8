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
_ORIGINAL = "The original, from tiltgrid"


def draft(tryton: Tryton, payable: Payable) -> int:
    """Makes or updates the bill's draft."""
    found = _newest(tryton, payable)
    if found and _is_current(found, payable):
        return int(found["id"])
    if found and found["state"] != "cancelled":
        return _update(tryton, payable, found)
    # Tryton has no unique key for a draft. So making one also writes, in the same transaction, to
    # the supplier, who must be unchanged since before the search that found no draft.
    lookups.enter_company(tryton, payable)
    supplier = lookups.supplier(tryton, payable)
    values = _values(tryton, payable, supplier)
    values["alternative_payees"] = [("write", [supplier["id"]], {})]
    if _newest(tryton, payable) != found:
        raise OvertakenError
    (made,) = tryton.call(f"{_INVOICE}.create", [values], unchanged={"party.party": supplier})
    return int(made)


def withdraw(tryton: Tryton, payable: Payable) -> int | None:
    """Cancels the draft. It is not deleted, so that an older event cannot make it again."""
    found = _newest(tryton, payable)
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


def _update(tryton: Tryton, payable: Payable, found: Record) -> int:
    _check_is_draft(found)
    lookups.enter_company(tryton, payable)
    values = _values(tryton, payable, lookups.supplier(tryton, payable))
    for rows in ("lines", "taxes"):
        values[rows].insert(0, ("delete", found[rows]))
    try:
        tryton.call(f"{_INVOICE}.write", [found["id"]], values, unchanged={_INVOICE: found})
    except RefusalError as error:
        if _newest(tryton, payable) == found:
            raise
        raise OvertakenError from error
    return int(found["id"])


def _values(tryton: Tryton, payable: Payable, supplier: Record) -> Record:
    values = invoice_values(tryton, payable, supplier["id"])
    mark = f"{_mark(payable)}{payable.document.revision}"
    return values | {"comment": f"{mark}\n{values['comment']}"}


def _mark(payable: Payable) -> str:
    return f"tiltgrid {payable.document.document_id} revision "


def _newest(tryton: Tryton, payable: Payable) -> Record | None:
    """A clerk's copy of an invoice has the comment too, so of several the first one counts."""
    domain = [("type", "=", "in"), ("comment", "like", f"%{_mark(payable)}%")]
    fields = ("state", "comment", "rec_name", "lines", "taxes", "_timestamp")
    found = tryton.search(_INVOICE, domain, *fields)
    standing = [one for one in found if one["state"] != "cancelled"]
    return standing[0] if standing else found[-1] if found else None


def _is_current(invoice: Record, payable: Payable) -> bool:
    revision = re.search(rf"{_mark(payable)}(\d+)", invoice["comment"])
    return revision is not None and int(revision[1]) >= payable.document.revision


def _check_is_draft(invoice: Record) -> None:
    if invoice["state"] != "draft":
        raise RefusalError(
            f"Tryton's invoice {invoice['rec_name']} is {invoice['state']}, and was left as it is. "
            "Cancel it there or set it back to draft, then try again."
        )
