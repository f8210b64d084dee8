"""The seller and the buyer. EN 16931 wants each one's country, which bills seldom name."""

import re
from dataclasses import dataclass

from tiltgrid.document.amounts import number_in
from tiltgrid.document.extraction import Cells, Document
from tiltgrid.erp.payable import Payable
from tiltgrid.erp.ubl.nodes import Node, group, leaf
from tiltgrid.extraction.values import countries, currencies, identifiers, locales
from tiltgrid.payables.master_files.records import Company, Vendor


@dataclass(frozen=True, kw_only=True)
class Address:
    text: str
    country: str | None

    def node(self, path: str) -> Node:
        line = group("AddressLine", leaf("Line", self.text))
        return group(path, line, group("Country", leaf("IdentificationCode", self.country)))


@dataclass(frozen=True, kw_only=True)
class Party:
    id: str | None
    name: str
    tax_id: str
    address: Address

    def node(self, path: str, *, subject_to_vat: bool) -> Node:
        scheme = "VAT" if vat_country(self.tax_id) and subject_to_vat else "TAX"
        tax = leaf("CompanyID", self.tax_id), group("TaxScheme", leaf("ID", scheme))
        return group(
            f"{path}/Party",
            group("PartyIdentification", leaf("ID", self.id)),
            self.address.node("PostalAddress"),
            group("PartyTaxScheme", *tax) if self.tax_id else None,
            group("PartyLegalEntity", leaf("RegistrationName", self.name)),
        )


def text(fields: Cells, name: str) -> str:
    return fields[name].value.strip() if name in fields else ""


def is_taxed(document: Document) -> bool:
    rates = (number_in(row, "rate") for row in document.tax_lines)
    return bool(number_in(document.fields, "tax_total")) or any(rates)


def seller(payable: Payable, vendor: Vendor | None) -> Party:
    fields = payable.document.fields
    name, tax_id, iban = (text(fields, n) for n in ("seller_name", "seller_tax_id", "iban"))
    tax_id = tax_id or next(iter(vendor.tax_ids if vendor else ()), "")
    place = address(fields, "seller_address", None)
    # The address counts first, as a seller can be registered for VAT abroad, and bank there.
    signs = countries.contenders("", f"{place.text}\n{tax_id}\n{iban}")
    country = place.country or vat_country(tax_id) or (signs[0] if len(signs) == 1 else None)
    # A seller needs an identifier, and a tax number that is no VAT number does not count by itself.
    known_as = payable.vendor_id or (None if vat_country(tax_id) else tax_id)
    return Party(
        id=known_as, name=name, tax_id=tax_id, address=Address(text=place.text, country=country)
    )


def buyer(document: Document, company: Company | None, seller: Party) -> Party:
    fields = document.fields
    # A bill without tax may well go abroad, so only one with tax is taken for domestic.
    home = seller.address.country if is_taxed(document) else None
    name, tax_id = text(fields, "buyer_name"), text(fields, "buyer_tax_id")
    place = address(fields, "buyer_address", vat_country(tax_id))
    if company:
        name, tax_id = name or company.names[0], tax_id or next(iter(company.tax_ids), "")
        listed = _located(company.address or "", vat_country(tax_id), coded=True)
        place = Address(text=place.text or listed.text, country=place.country or listed.country)
    country = place.country or vat_country(tax_id) or _located(place.text, home).country
    place = Address(text=place.text, country=country)
    return Party(id=text(fields, "customer_number"), name=name, tax_id=tax_id, address=place)


def address(fields: Cells, name: str, home: str | None) -> Address:
    coded = name in fields and fields[name].origin in ("xml", "barcode")
    return _located(text(fields, name), home, coded=coded)


def vat_country(tax_id: str) -> str | None:
    prefixed = re.match(r"[A-Z]{2}\W?[A-Z]{0,2}\W?\d", tax_id)
    is_vat = prefixed and tax_id[:2] in locales.table("tax_ids")["vat_prefixes"]
    return identifiers.vat_country(tax_id) if is_vat else None


def _located(printed: str, home: str | None, *, coded: bool = False) -> Address:
    """An address that names no other country lies in the sender's, as on any letter.

    One that is `coded` may end in a country's code. On paper, ", CA" is as likely a state.
    """
    rest, _, last = printed.rpartition(", ")
    if coded and re.fullmatch("[A-Z]{2}", last) and currencies.of_country(last):
        return Address(text=rest, country=last)
    signs = countries.contenders("", printed)
    if printed and (not signs or home in signs):
        return Address(text=printed, country=home)
    return Address(text=printed, country=signs[0] if len(signs) == 1 else None)
