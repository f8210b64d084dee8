"""XML elements, written as nested calls. An element with nothing in it is left out."""

import re
from decimal import Decimal

from lxml import etree

from tiltgrid.document.amounts import written
from tiltgrid.document.fields import Kind

Node = etree._Element | None

_XSD = "urn:oasis:names:specification:ubl:schema:xsd:"
_PREFIXES = {"cac": f"{_XSD}CommonAggregateComponents-2", "cbc": f"{_XSD}CommonBasicComponents-2"}
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def leaf(name: str, value: str | Decimal | None, **attributes: str) -> Node:
    text = written(value, Kind.NUMBER) if isinstance(value, Decimal) else (value or "").strip()
    if not text:
        return None
    element = etree.Element(f"{{{_PREFIXES['cbc']}}}{name}", attributes)
    element.text = _NOT_XML.sub("\ufffd", text)
    return element


def money(name: str, amount: Decimal | None, currency: str) -> Node:
    return None if amount is None else leaf(name, written(amount), currencyID=currency)


def group(path: str, *children: Node) -> Node:
    """`path` may name several elements, one inside the other: "Party/PartyName"."""
    outer, _, inner = path.partition("/")
    element = etree.Element(f"{{{_PREFIXES['cac']}}}{outer}")
    element.extend(_present((group(inner, *children),) if inner else children))
    return element if len(element) else None


def serialised(name: str, *children: Node) -> bytes:
    namespace = f"{_XSD}{name}-2"
    root = etree.Element(f"{{{namespace}}}{name}", nsmap={None: namespace, **_PREFIXES})  # type: ignore[dict-item]
    root.extend(_present(children))
    return etree.tostring(root, encoding="UTF-8", xml_declaration=True, pretty_print=True)


def _present(nodes: tuple[Node, ...]) -> list[etree._Element]:
    return [node for node in nodes if node is not None]
