"""XML bytes to the invoice's element tree, with no DTD, entities or network."""

from collections.abc import Iterable
from functools import cache
from io import BytesIO
from typing import Any, cast

from lxml import etree

from tiltgrid.document.errors import InputError
from tiltgrid.reading.einvoice.cii import CII
from tiltgrid.reading.einvoice.syntax import Syntax
from tiltgrid.reading.einvoice.ubl import UBL

Element = etree._Element

_SYNTAXES = {root: syntax for syntax in (UBL, CII) for root in syntax.roots}
_ENVELOPE = (
    "{http://www.unece.org/cefact/namespaces/StandardBusinessDocumentHeader}"
    "StandardBusinessDocument"
)
# huge_tree, because UBL carries whole PDFs in one text node.
_OPTIONS: dict[str, Any] = {
    "resolve_entities": False,
    "load_dtd": False,
    "no_network": True,
    "huge_tree": True,
    "remove_comments": True,
    "remove_pis": True,
}
# About 20,000 lines; a tree takes some hundred bytes a tag.
_MOST_TAGS = 1_000_000


class BrokenEinvoiceError(InputError):
    """The XML is an invoice by its namespace, but cannot be read as one."""

    code = "broken_einvoice"


def load(data: bytes) -> tuple[Element, Syntax] | None:
    """The invoice element, its tags bare of namespaces, or None for any other XML."""
    data = data.lstrip()
    if not _starts_as_invoice(data):
        return None
    if data.count(b"<") > _MOST_TAGS:
        raise BrokenEinvoiceError(f"The e-invoice has more than {_MOST_TAGS:,} XML tags.")
    try:
        root = etree.fromstring(data, etree.XMLParser(**_OPTIONS))
    except etree.XMLSyntaxError as error:
        raise BrokenEinvoiceError(f"The e-invoice is not well-formed XML: {error.msg}") from error
    invoice = next((node for node in (root, *root) if node.tag in _SYNTAXES), None)
    if invoice is None:
        return None
    syntax = _SYNTAXES[invoice.tag]
    for node in invoice.iter():
        name = node.tag.rpartition("}")[2]
        node.tag = syntax.older_names.get(name, name)
    return invoice, syntax


def _starts_as_invoice(data: bytes) -> bool:
    """Only the first tag is looked at, so that a broken invoice is still known for one."""
    try:
        _, root = next(etree.iterparse(BytesIO(data), ("start",), recover=True, **_OPTIONS))
    except (etree.XMLSyntaxError, StopIteration):
        return False
    if root.tag != _ENVELOPE and root.tag not in _SYNTAXES:
        return False
    if root.getroottree().docinfo.internalDTD is not None:
        raise BrokenEinvoiceError("The e-invoice has a DTD, which no e-invoice format allows.")
    return True


@cache
def _compiled(path: str) -> etree.XPath:
    return etree.XPath(path, namespaces={"re": "http://exslt.org/regular-expressions"})


def elements(node: Element, path: str, currency: str = "") -> list[Element]:
    return cast(list[Element], _compiled(path)(node, currency=currency))


def texts(node: Element, path: str, currency: str = "") -> list[str]:
    """The text of each element or attribute at `path` that has any, on one line."""
    found = cast(list[Element | str], _compiled(path)(node, currency=currency))
    raw = (one if isinstance(one, str) else "".join(map(str, one.itertext())) for one in found)
    return [text for one in raw if (text := " ".join(one.split()))]


def first(node: Element, paths: Iterable[str], currency: str = "") -> str | None:
    return next((text for path in paths for text in texts(node, path, currency)), None)
