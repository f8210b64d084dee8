"""Which of Tryton's taxes stands for a printed rate."""

from collections import defaultdict
from collections.abc import Collection
from datetime import date
from decimal import Decimal

from tiltgrid.document.amounts import written
from tiltgrid.document.fields import Kind
from tiltgrid.erp.booking import Tax
from tiltgrid.erp.booking.entries import added
from tiltgrid.erp.tryton.rpc import RefusalError, Tryton
from tiltgrid.extraction import sums

_FIELDS = ("name", "type", "rate", "parent", "group.kind", "start_date", "end_date")


class PurchaseTaxes:
    """A tax with children counts with their sum: 0 for reverse charge, 18 for 9 and 9."""

    def __init__(self, tryton: Tryton, day: date, code: str | None, usual: Collection[int]) -> None:
        """The tax that `code` names comes first, then the account's `usual` ones."""
        found = tryton.search("account.tax", [("company", "=", tryton.company)], *_FIELDS)
        self._all = {tax["id"]: tax for tax in found}
        self.rates: dict[int, Decimal] = defaultdict(Decimal)
        for tax in found:
            root = self._all[self.root(tax["id"])]
            on_sales = (root.get("group.") or {}).get("kind") == "sale"
            in_force = all(
                (t["start_date"] or day) <= day <= (t["end_date"] or day) for t in (tax, root)
            )
            if in_force and not on_sales and tax["type"] == "percentage":
                self.rates[root["id"]] += 100 * tax["rate"]
        named = [tax for tax in self.rates if self._all[tax]["name"] == code]
        if code and not named:
            raise RefusalError(f"Tryton has no purchase tax named {code!r}, the vendor's tax code.")
        self._preferred = (named, [tax for tax in usual if tax in self.rates])

    def root(self, tax: int) -> int:
        parent = self._all[tax]["parent"]
        return self.root(parent) if parent in self._all else tax

    def amounts(self, tax: Tax) -> dict[int, Decimal]:
        """The taxes for the lines at this rate, each with its part of the printed amount."""
        rates = {levy.rate for levy in tax.levies}
        if len(rates) == len(tax.levies) > 1 and (min(rates) < 0 or not self._at(tax.rate)):
            parts = {self._one(levy.rate): added([levy.amount]) for levy in tax.levies}
            parts[next(iter(parts))] += tax.amount - added(parts.values())
            return parts
        return {self._one(tax.rate): tax.amount} if tax.rate or self._at(tax.rate) else {}

    def withholding(self, base: Decimal, amount: Decimal) -> int:
        for rate in self.rates.values():
            if rate < 0 and sums.agree(-base * rate / 100, amount, 4):
                return self._one(rate)
        raise RefusalError(f"Tryton has no purchase tax that withholds {amount} from {base}.")

    def _at(self, rate: Decimal) -> list[int]:
        """A rate of 0 has many meanings, so it gets a tax only where one is preferred."""
        groups = (*self._preferred, self.rates) if rate else self._preferred
        fitting = ([tax for tax in group if self.rates[tax] == rate] for group in groups)
        return next(filter(None, fitting), [])

    def _one(self, rate: Decimal) -> int:
        found, percent = self._at(rate), f"{written(rate, Kind.NUMBER)}%"
        if not found:
            raise RefusalError(f"Tryton has no purchase tax of {percent}.")
        if len(found) > 1:
            raise RefusalError(
                f"Tryton has {len(found)} purchase taxes of {percent}. Name one as the vendor's "
                "tax code, or make it a default tax of the expense account."
            )
        return found[0]
