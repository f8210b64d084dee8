"""The records in Tryton that a draft refers to. None is guessed, and none is made."""

import re

from tiltgrid.erp.payable import Payable
from tiltgrid.erp.tryton.rpc import AccessError, Domain, Record, RefusalError, Tryton

_RIGHTS = {
    "account.invoice": ("read", "create", "write"),
    "account.invoice.line": ("create", "delete"),
    "account.invoice.tax": ("create", "delete"),
    "party.party": ("read", "write"),
    "ir.attachment": ("read", "create", "delete"),
}


def check_rights(tryton: Tryton) -> None:
    """Without these every bill would be refused, through no fault of its own."""
    rights = tryton.call("ir.model.access.get_access", list(_RIGHTS))
    if missing := [
        f"{r} {model}" for model in _RIGHTS for r in _RIGHTS[model] if not rights[model][r]
    ]:
        raise AccessError(f"TILTGRID_TRYTON_USER may not {', '.join(missing)}")
    if not companies(tryton):
        raise AccessError("TILTGRID_TRYTON_USER belongs to no company")


def companies(tryton: Tryton) -> list[int]:
    user = tryton.call("res.user.get_preferences", True)
    # With any other filter, Tryton caches one company for the user and hides the others' drafts.
    if len(user["companies"]) > 1 and user["company_filter"] != "all":
        raise AccessError(
            "TILTGRID_TRYTON_USER belongs to several companies: set its Company Filter to All"
        )
    return list(user["companies"])


def company(tryton: Tryton, payable: Payable) -> int:
    domain: list[Domain] = [("id", "in", companies(tryton))]
    domain += [("party.code", "=", payable.company_id)] if payable.company_id else []
    what = f"company with the code {payable.company_id}" if payable.company_id else "company"
    found = _one(tryton, "company.company", domain, what, "purchase_taxes_expense")
    if found["purchase_taxes_expense"]:
        raise RefusalError("This company books its tax as an expense, so no draft can show it.")
    return int(found["id"])


def supplier(tryton: Tryton, payable: Payable) -> Record:
    """By master data's id; without one, by tax number, and else by the whole name."""
    if code := payable.vendor_id:
        domain = [("code", "=", code)]
        return _one(tryton, "party.party", domain, f"party with the code {code}", "_timestamp")
    fields = payable.document.fields
    if "seller_tax_id" in fields:
        number = re.sub(r"\W", "", fields["seller_tax_id"].value)
        by_number = [("identifiers.code_compact", "in", [number, re.sub("^[A-Z]{2}", "", number)])]
        if len(found := tryton.search("party.party", by_number, "_timestamp")) == 1:
            return found[0]
    name = fields["seller_name"].value if "seller_name" in fields else ""
    domain = [("name", "ilike", re.sub(r"[\\%_]", r"\\\g<0>", name))]
    return _one(tryton, "party.party", domain, f"party named {name!r}", "_timestamp")


def currency(tryton: Tryton, code: str) -> Record:
    return _one(tryton, "currency.currency", [("code", "=", code)], f"currency {code}", "rounding")


def expense_account(tryton: Tryton, payable: Payable) -> Record:
    code = payable.account or tryton.settings.account
    domain: list[Domain] = [("company", "=", tryton.company), ("type", "!=", None)]
    if code:
        domain.append(("code", "=", code))
        return _one(tryton, "account.account", domain, f"account with the code {code}", "taxes")
    default = "default_category_account_expense"
    (configuration,) = tryton.call("account.configuration.read", [1], [default])
    domain.append(("id", "=", configuration[default] or 0))
    what = "default expense account, and master data gives none for this vendor"
    return _one(tryton, "account.account", domain, what, "taxes")


def _one(tryton: Tryton, model: str, domain: Domain, what: str, *fields: str) -> Record:
    found = tryton.search(model, domain, *fields)
    if len(found) != 1:
        raise RefusalError(f"Tryton has {'more than one' if found else 'no'} {what}.")
    return found[0]
