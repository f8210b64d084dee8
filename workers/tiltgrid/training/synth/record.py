"""The label-file record of a document, gathered from what its pages print."""

from collections import defaultdict
from typing import Any

from tiltgrid.document.fields import TABLES
from tiltgrid.training.synth.sheet import Sheets
from tiltgrid.training.synth.text import Tag

# These are null where the page does not show them; any other field is left out.
_NULLABLE = (
    "invoice_number",
    "issue_date",
    "due_date",
    "purchase_order",
    "seller_name",
    "seller_address",
    "seller_tax_id",
    "iban",
    "buyer_name",
)
_LISTS = ("seller_name", "seller_tax_id", "iban")


def make_record(sheets: Sheets) -> dict[str, Any]:
    values: dict[str, list[str]] = defaultdict(list)
    tables: dict[str, dict[int, dict[str, str]]] = {name: defaultdict(dict) for name in TABLES}
    for tag, printed in _printings(sheets).items():
        value = tag.value or printed
        if tag.row is not None:
            table, cell = tag.name.split(".")
            tables[table][tag.row][cell] = value
        elif value not in values[tag.name]:
            values[tag.name].append(value)
    fields: dict[str, Any] = dict.fromkeys(_NULLABLE)
    for name, found in values.items():
        if name in ("seller_name", "seller_address"):
            # Training looks for each value in turn, and a short one also fits inside a long one.
            found.sort(key=len, reverse=True)
        fields[name] = found if name in _LISTS or len(found) > 1 else found[0]
    if fields["buyer_name"] and sheets.bill.buyer.private:
        del fields["buyer_name"]
    return {
        "type": sheets.bill.type,
        "language": sheets.language,
        "country": sheets.country,
        "fields": fields,
    } | {name: [rows[row] for row in sorted(rows)] for name, rows in tables.items()}


def _printings(sheets: Sheets) -> dict[Tag, str]:
    """The text of each tag. A running head or footer repeats its tags, and counts once."""
    printed: dict[Tag, str] = {}
    for page in sheets.pages:
        found: dict[Tag, str] = defaultdict(str)
        for run in page.runs:
            previous: tuple[Tag, ...] = ()
            for char, tags in zip(run.text.chars, run.text.tags, strict=True):
                for tag in tags:
                    found[tag] += char if tag in previous else f" {char}"
                previous = tags
        printed |= {tag: " ".join(text.split()) for tag, text in found.items()}
    return printed
