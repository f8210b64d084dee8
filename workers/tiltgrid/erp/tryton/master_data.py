"""Tryton's companies and parties as master data. A party's code is its id."""

from typing import Any

from tiltgrid.erp.tryton import lookups
from tiltgrid.erp.tryton.rpc import Record, Tryton

_PAGE = 500
_FIELDS = ["code", "name", "identifiers.type", "identifiers.code", "addresses.full_address"]
_BANK_FIELDS = ["bank_accounts.numbers.type", "bank_accounts.numbers.number"]


def master_data(tryton: Tryton) -> dict[str, list[dict[str, Any]]]:
    """Tryton does not mark suppliers, so every party but our own is a vendor."""
    own = [("id", "in", lookups.companies(tryton))]
    ours = {company["party"] for company in tryton.search("company.company", own, "party")}
    has_banks = "bank_accounts" in tryton.call("party.party.fields_get", [], 0)
    ids = [party["id"] for party in tryton.search("party.party", [("name", "!=", None)])]
    fields = _FIELDS + _BANK_FIELDS * has_banks
    parties = [
        party
        for start in range(0, len(ids), _PAGE)
        for party in tryton.call("party.party.read", ids[start : start + _PAGE], fields)
        if party["name"].strip()
    ]
    return {
        "companies": [_party(p) | {"address": _address(p)} for p in parties if p["id"] in ours],
        "vendors": [_party(p) | {"ibans": _ibans(p)} for p in parties if p["id"] not in ours],
    }


def _party(party: Record) -> Record:
    numbers = [
        _as_printed(one["type"], one["code"]) for one in party["identifiers."] if one["type"]
    ]
    return {"id": party["code"], "names": [party["name"]], "tax_ids": numbers}


def _as_printed(kind: str, code: str) -> str:
    """Tryton keeps a national VAT number, such as a `de_vat`, without its country."""
    country, _, name = kind.upper().partition("_")
    bare = name == "VAT" and country != "EU" and not code.startswith(country)
    return country + code if bare else code


def _address(party: Record) -> str | None:
    lines = party["addresses."][0]["full_address"].splitlines() if party["addresses."] else []
    return ", ".join(line for line in lines if line.strip() and line != party["name"]) or None


def _ibans(party: Record) -> list[str]:
    numbers = (one for account in party.get("bank_accounts.", ()) for one in account["numbers."])
    return [one["number"] for one in numbers if one["type"] == "iban"]
