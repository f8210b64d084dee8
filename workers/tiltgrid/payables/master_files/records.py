"""Master data. Each record checks itself, whether it comes from a file or from JSON."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from decimal import Decimal
from typing import Annotated, Literal, TypeVar

from babel.numbers import is_currency
from pydantic import AfterValidator, ConfigDict, Field
from pydantic.dataclasses import dataclass

from tiltgrid.document.errors import InputError
from tiltgrid.extraction.values.identifiers import iban_is_valid

_LONGEST = 500
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\ufffd]")
_STRICT = ConfigDict(extra="forbid")


class MasterDataError(InputError):
    code = "bad_master_data"


def _text(value: str) -> str:
    text = " ".join(unicodedata.normalize("NFC", value).split())
    if not text:
        raise ValueError("it is empty")
    if _CONTROLS.search(text):
        raise ValueError("it holds a control character, or one that was lost in saving")
    return text


def _compact(value: str) -> str:
    return value.replace(" ", "").upper()


def _iban(value: str) -> str:
    compact = re.sub(r"^IBAN:?|[.-]", "", _compact(value))
    if not iban_is_valid(compact):
        raise ValueError(f"{value!r} is no IBAN, or fails its checksum")
    return compact


def _currency(value: str) -> str:
    if not is_currency(value.upper()):
        raise ValueError(f"{value!r} is not a currency code like EUR")
    return value.upper()


def _distinct(values: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(values))


Text = Annotated[str, Field(max_length=_LONGEST), AfterValidator(_text)]
Names = Annotated[tuple[Text, ...], Field(min_length=1), AfterValidator(_distinct)]
TaxIds = Annotated[tuple[Annotated[Text, AfterValidator(_compact)], ...], AfterValidator(_distinct)]
Ibans = Annotated[tuple[Annotated[Text, AfterValidator(_iban)], ...], AfterValidator(_distinct)]
Number = Annotated[Decimal, Field(gt=-(10**15), lt=10**15, decimal_places=30)]


@dataclass(frozen=True, kw_only=True, config=_STRICT)
class Company:
    """One of our own companies. The first name is the legal one."""

    id: Text
    names: Names
    tax_ids: TaxIds = ()
    address: Text | None = None


@dataclass(frozen=True, kw_only=True, config=_STRICT)
class Vendor:
    """`id`, `account` and `tax_code` are the ERP's own."""

    id: Text
    names: Names
    tax_ids: TaxIds = ()
    ibans: Ibans = ()
    account: Text | None = None
    tax_code: Text | None = None


@dataclass(frozen=True, kw_only=True, config=_STRICT)
class OrderLine:
    product_code: Text | None = None
    description: Text | None = None
    quantity: Number
    unit_price: Number

    def __post_init__(self) -> None:
        if not (self.product_code or self.description):
            raise ValueError("a line needs a product code or a description")


@dataclass(frozen=True, kw_only=True, config=_STRICT)
class Order:
    """An open purchase order. Its prices are without tax."""

    number: Text
    vendor_id: Text
    currency: Annotated[Text, AfterValidator(_currency)] | None = None
    lines: tuple[OrderLine, ...] = ()


Record = Company | Vendor | Order
RecordKind = Literal["companies", "vendors", "orders"]
RECORDS: dict[RecordKind, type[Record]] = {"companies": Company, "vendors": Vendor, "orders": Order}

R = TypeVar("R", bound=Record)


def each_once(records: Iterable[R]) -> tuple[R, ...]:
    """For a list from JSON, in which no id may stand twice."""
    listed = tuple(records)
    keys = Counter(one.number if isinstance(one, Order) else one.id for one in listed)
    for key, count in keys.most_common(1):
        if count > 1:
            raise MasterDataError(f"{key!r} is listed {count} times.")
    return listed
