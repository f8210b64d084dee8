"""The reasons to hold a bill, wherever its values came from."""

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import replace
from decimal import Decimal

from tiltgrid.document.amounts import column_sum, number_in
from tiltgrid.document.extraction import Document, Reason
from tiltgrid.document.fields import REQUIRED_FIELDS, caption
from tiltgrid.extraction import sums
from tiltgrid.extraction.decoding.doubts import weak_cells
from tiltgrid.extraction.values import identifiers

_IDENTITY = ("invoice_number", "issue_date", "total")
_NO_BILL = Reason("not_a_bill", "This does not look like an invoice, a credit note or a receipt.")


def checked(document: Document) -> Document:
    if document.type == "other":
        found = [_NO_BILL]
    else:
        checks = (_missing, failed_sums, _checksums, _dates, weak_cells)
        found = [reason for check in checks for reason in check(document)]
    return replace(document, reasons=tuple(dict.fromkeys([*document.reasons, *found])))


def rechecked(before: Document, after: Document, settled: Collection[str]) -> Document:
    """`after` with its own checks, and the doubts from reading whose codes are not `settled`."""
    gone = {*settled, *(reason.code for reason in checked(replace(before, reasons=())).reasons)}
    kept = tuple(reason for reason in before.reasons if reason.code not in gone)
    return checked(replace(after, reasons=kept))


def failed_sums(document: Document) -> list[Reason]:
    return [*_sums(document), *_taxes(document)]


def without_doubles(documents: Iterable[Document]) -> Iterator[Document]:
    """A mail often carries one bill twice, as a PDF and as XML; only the first may be booked."""
    seen: dict[tuple[str, ...], Document] = {}
    for document in documents:
        values = [document.fields[name].value for name in _IDENTITY if name in document.fields]
        key = (
            str(document.type == "credit_note"),
            *("".join(value.casefold().split()) for value in values),
        )
        first = seen.setdefault(key, document) if "total" in document.fields else document
        if first is not document:
            place = first.attachment or f"page {first.pages[0]}"
            reason = Reason("duplicate", f"The same bill is also in this file, in {place}.")
            document = replace(document, reasons=(*document.reasons, reason))
        yield document


def _missing(document: Document) -> Iterator[Reason]:
    for name in REQUIRED_FIELDS:
        if name not in document.fields and (name, document.type) != ("invoice_number", "receipt"):
            yield Reason(f"{name}_missing", f"No {caption(name)} was found.")


def _sums(document: Document) -> Iterator[Reason]:
    fields, rows = document.fields, document.line_items
    net, total, due = (number_in(fields, name) for name in ("net_total", "total", "amount_due"))
    tax = number_in(fields, "tax_total") or Decimal(0)
    if total is None:
        return
    if net is not None and not sums.total_holds(net, tax, total, fields):
        yield Reason("total_does_not_add_up", f"Net {net} and tax {tax} do not make {total}.")
    if rows:
        added = column_sum(rows, "amount")
        targets = sums.row_sum_targets(net, tax, total, fields)
        if not any(sums.agree(added, target, len(rows)) for target in targets):
            shown = f"the total of {total}" if net is None else f"net {net} or the total of {total}"
            yield Reason("lines_do_not_add_up", f"The lines come to {added}, not to {shown}.")
    elif fields["total"].origin != "xml" and (
        net is None or fields["net_total"].origin == "derived"
    ):
        yield Reason("total_unconfirmed", "No lines and no net amount confirm the total.")
    if due is not None and not sums.due_holds(total, due, fields):
        message = f"The amount due, {due}, does not follow from the total of {total}."
        yield Reason("amount_due_does_not_add_up", message)


def _taxes(document: Document) -> Iterator[Reason]:
    lines, tax = document.tax_lines, number_in(document.fields, "tax_total")
    roundings = max(len(document.line_items), 4)  # tax may have been rounded line by line
    for line in lines:
        rate, base, amount = (number_in(line, name) for name in ("rate", "base", "amount"))
        if rate is None or base is None or amount is None:
            continue
        if not sums.is_tax(rate, base, amount, roundings):
            yield Reason("tax_does_not_match_rate", f"{amount} is not {rate}% of {base}.")
    if tax is not None and any("amount" in line for line in lines):
        added = column_sum(lines, "amount")
        if not sums.agree(added, tax, len(lines)):
            yield Reason("taxes_do_not_add_up", f"The tax lines come to {added}, not to {tax}.")


def _checksums(document: Document) -> Iterator[Reason]:
    tests: dict[str, Callable[[str], bool | None]] = {
        "iban": identifiers.iban_is_valid,
        "seller_tax_id": identifiers.tax_id_is_valid,
    }
    for name, is_valid in tests.items():
        if (cell := document.fields.get(name)) and is_valid(cell.value) is False:
            message = f"The {caption(name)} {cell.value} fails its checksum."
            yield Reason(f"{name}_checksum", message)


def _dates(document: Document) -> Iterator[Reason]:
    issued, due = (document.fields.get(name) for name in ("issue_date", "due_date"))
    if issued and due and due.value < issued.value:
        message = f"The due date, {due.value}, lies before the issue date, {issued.value}."
        yield Reason("due_before_issue", message)
