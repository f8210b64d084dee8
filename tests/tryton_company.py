"""Fills a new Tryton database over JSON-RPC: a company, its books, suppliers and a user."""

from datetime import date
from decimal import Decimal

COMPANY = {"code": "OWN", "name": "Harbour Books GmbH"}
SUPPLIER = {"code": "V-1", "name": "Quillfeather Supplies GmbH"}
SUPPLIER_VAT, SUPPLIER_IBAN = "DE136695976", "DE89370400440532013000"
# Two taxes share 7%, as in real charts. 6000 is the default expense account.
TAXES = {
    "VAT 19": "0.19",
    "VAT 7": "0.07",
    "Import 7": "0.07",
    "VAT 20": "0.2",
    "Withheld": "-0.15",
}


def fill(rpc, password):
    def make(model, **values):
        return rpc.call(f"{model}.create", [values])[0]

    def party(values, vat=None):
        address = {"street_unstructured": "Am Kai 1", "postal_code": "20457", "city": "Hamburg"}
        numbers = [("create", [{"type": "eu_vat", "code": vat}] if vat else [])]
        return make("party.party", **values, addresses=[("create", [address])], identifiers=numbers)

    euro = make("currency.currency", name="Euro", code="EUR", rounding=Decimal("0.01"), digits=2)
    make("currency.currency", name="Yen", code="JPY", rounding=Decimal(1), digits=0)
    company = make("company.company", party=party(COMPANY, "DE811907980"), currency=euro)
    groups = rpc.search("res.group", [("name", "=", "Accounting")])
    member = {"companies": [("add", [company])], "company": company}
    rpc.call("res.user.write", [1], member)
    user = member | {"name": "tiltgrid", "password": password}
    make("res.user", **user, login="tiltgrid", groups=[("add", [groups[0]["id"]])])
    make("res.user", **user, login="visitor", groups=[])
    rpc.company = company

    numbers = [("create", [{"type": "iban", "number": SUPPLIER_IBAN}])]
    supplier = party(SUPPLIER, SUPPLIER_VAT)
    make("bank.account", numbers=numbers, owners=[("add", [supplier])])
    party({"code": "V-2", "name": "100% Paper Ltd"})

    expense, vat = _accounts(rpc)

    def tax(name, rate, **values):
        values |= {"type": "percentage", "rate": Decimal(rate)} if rate else {"type": "none"}
        accounts = {"invoice_account": vat, "credit_note_account": vat} if rate else {}
        return make("account.tax", name=name, description=name, **accounts, **values)

    taxes = {name: tax(name, rate) for name, rate in TAXES.items()}
    rpc.call("account.account.write", [expense], {"taxes": [("add", [taxes["VAT 7"]])]})
    tax("Sales 19", "0.19", group=make("account.tax.group", name="Sales", code="S", kind="sale"))
    reverse = tax("Reverse charge", None)
    for rate in ("0.19", "-0.19"):
        tax(f"Reverse charge {rate}", rate, parent=reverse)

    def sequence(model, kind):
        (type_,) = rpc.search("ir.sequence.type", [("name", "=", kind)])
        return make(model, name=kind, sequence_type=type_["id"], company=company)

    year = {"name": "2026", "start_date": date(2026, 1, 1), "end_date": date(2026, 12, 31)}
    kinds = ("in_invoice", "in_credit_note", "out_invoice", "out_credit_note")
    invoices = dict.fromkeys(
        (f"{k}_sequence" for k in kinds), sequence("ir.sequence.strict", "Invoice")
    )
    make(
        "account.fiscalyear",
        **year,
        move_sequence=sequence("ir.sequence.strict", "Account Move"),
        invoice_sequences=[("create", [invoices])],
        periods=[("create", [year | {"type": "standard"}])],
    )


def add_company(rpc, code):
    """A second company of the connector's user, with accounts but no taxes."""
    (euro,) = rpc.search("currency.currency", [("code", "=", "EUR")])
    (party,) = rpc.call("party.party.create", [{"code": code, "name": code}])
    (company,) = rpc.call("company.company.create", [{"party": party, "currency": euro["id"]}])
    users = rpc.search("res.user", [("login", "in", ["admin", "tiltgrid"])])
    rpc.call("res.user.write", [user["id"] for user in users], {"companies": [("add", [company])]})
    rpc.company = company
    _accounts(rpc)
    return company


def _accounts(rpc):
    def account(code, statement, **kind):
        values = {"name": code, "statement": statement, **kind}
        (type_,) = rpc.call("account.account.type.create", [values])
        values = {"name": code, "code": code, "type": type_, "party_required": "payable" in kind}
        return rpc.call("account.account.create", [values])[0]

    payable, vat = account("1600", "balance", payable=True), account("1400", "balance")
    expense, _ = (account(code, "income", expense=True) for code in ("6000", "6800"))
    defaults = {"default_account_payable": payable, "default_category_account_expense": expense}
    rpc.call("account.configuration.write", [1], defaults)
    return expense, vat
