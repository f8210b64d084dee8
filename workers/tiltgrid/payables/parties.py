"""Who sent a bill and who is to pay it, as master data knows them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal, Self, TypeVar

from rapidfuzz import fuzz
from sqlalchemy.orm import Session

from tiltgrid.document.extraction import Document
from tiltgrid.extraction.values.identifiers import tax_id_is_valid
from tiltgrid.payables import master_data, spellings
from tiltgrid.payables.master_files.records import Company, Vendor

Known = TypeVar("Known", Company, Vendor)

_ALIKE = 80


@dataclass(frozen=True, kw_only=True)
class Party:
    """A seller or buyer as a bill gives it; what it does not give is empty.

    `firm` says that the tax number is a VAT number which cannot have been misread, so that a
    different one is a different party.
    """

    name: str
    tax_id: str
    firm: bool
    iban: str

    @classmethod
    def of(cls, document: Document, role: Literal["seller", "buyer"]) -> Self:
        name, number, iban = map(document.fields.get, (f"{role}_name", f"{role}_tax_id", "iban"))
        firm = number and (number.origin in ("xml", "human") or tax_id_is_valid(number.value))
        return cls(
            name=name.value if name and spellings.squeezed(name.value) else "",
            tax_id=number.value if number and spellings.squeezed(number.value) else "",
            firm=bool(number and firm and number.value[:2].isalpha()),
            iban=iban.value if iban and role == "seller" else "",
        )

    @property
    def keys(self) -> list[str]:
        """What tells this party from others."""
        ways = ((master_data.by_tax_id, self.tax_id), (master_data.by_name, self.name))
        return [way(value) for way, value in ways if value]


def vendors(session: Session, seller: Party) -> list[Vendor]:
    """Those that fit best: by tax number, then by account with a like name, then by name."""
    keys = seller.keys + [master_data.by_iban(seller.iban)] * bool(seller.iban)

    def by_account(vendor: Vendor) -> bool:
        # An account alone may be that of a factor, which collects for many sellers.
        return seller.iban in vendor.ibans and _resembles(vendor.names, seller.name)

    return _narrowed(master_data.find(session, Vendor, keys), seller, by_account)


def companies(session: Session, buyer: Party) -> list[Company]:
    return _narrowed(master_data.find(session, Company, buyer.keys), buyer, lambda _: False)


def _narrowed(found: list[Known], party: Party, by_account: Callable[[Known], bool]) -> list[Known]:
    """The first test that any record passes decides, and the later ones part those that tie."""
    fitting: list[Known] = []
    for test in (
        lambda one: bool(party.tax_id) and spellings.has_tax_id(one.tax_ids, party.tax_id),
        by_account,
        lambda one: spellings.has_name(one.names, party.name) and not _is_other(one, party),
    ):
        fitting = [one for one in fitting or found if test(one)] or fitting
    return fitting


def _is_other(known: Company | Vendor, party: Party) -> bool:
    """Whether both have a VAT number, and not the same."""
    numbers = [number for number in known.tax_ids if number[:2].isalpha()]
    return party.firm and bool(numbers) and not spellings.has_tax_id(known.tax_ids, party.tax_id)


def _resembles(names: Sequence[str], name: str) -> bool:
    key = spellings.name_key(name)
    return not key or any(fuzz.partial_ratio(key, spellings.name_key(n)) >= _ALIKE for n in names)
