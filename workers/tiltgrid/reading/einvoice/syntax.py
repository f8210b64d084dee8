"""Where an XML syntax keeps each field."""

from collections.abc import Mapping
from dataclasses import dataclass, field

# For each name, XPaths without prefixes; the first that has any text is taken.
Paths = Mapping[str, tuple[str, ...]]


@dataclass(frozen=True, kw_only=True)
class Syntax:
    """`$currency` in a header path is the document's currency."""

    roots: tuple[str, ...]
    type_code: str
    header: Paths
    addresses: Paths
    street_parts: tuple[str, ...]
    town_parts: tuple[str, ...]
    region_parts: tuple[str, ...]
    tax_rows: str
    tax_cells: Paths
    line_rows: str
    line_cells: Paths
    price_base: tuple[str, ...]
    line_allowances: str
    line_charges: str
    older_names: Mapping[str, str] = field(default_factory=dict)
