"""Which columns an item table has, and what stands in them."""

from datetime import timedelta
from decimal import Decimal

from tiltgrid.training.synth.content.items import ZERO, Item, cents
from tiltgrid.training.synth.content.phrasebook import open_forms
from tiltgrid.training.synth.content.wording import Wording
from tiltgrid.training.synth.invoice.look import Look
from tiltgrid.training.synth.text import HARD_SPACE, Tag, Text, tagged

# A column each for two taxes on one base.
_LEVIES = ("first_levy", "second_levy")
_DATED = {"hotel": 0.92, "arrears": 0.92, "services": 0.14, "subscription": 0.2, "utility": 0.3}


class Columns:
    def __init__(self, wording: Wording, look: Look) -> None:
        self.wording, self.look, dice = wording, look, wording.dice
        self.keys = _choose(wording)
        if self.keys[-1] == "amount" and not look.symbol_in_rows and dice.chance(0.1):
            self.keys.append("currency")
        counted = "unit" not in self.keys and wording.bill.trade != "hotel"
        self._unit_attached = counted and dice.chance(0.2)
        self._times = dice.one("x", f"{HARD_SPACE}x", "×") if dice.chance(0.05) else ""
        self._position = dice.weighted({"{}": 12, "{}.": 3, "{:02}": 1, "{:03}": 1, "{}0": 1})
        self._rate_sign = dice.chance(0.75)
        self._negative_quantity = wording.sign < 0 and "quantity" in self.keys and dice.chance(0.5)
        others = "col_stay" if wording.bill.trade == "hotel" else "col_other"
        self._other = dice.choice(wording.book.entries[others]).split(">")
        if dice.chance(0.45):
            head, form = dice.choice(open_forms()["side_column"][1]).split(">")
            self._other = [wording.book.expand(head), form]
        self._rate_code = dice.one(" S", " A", " (1)") if dice.chance(0.05) else ""
        self._per_unit, self._discount_as_money = dice.chance(0.04), dice.chance(0.25)
        self._code_tail = dice.one("???-##", "####", "?? %#") if dice.chance(0.1) else ""
        ranged = dice.chance(0.7 if wording.bill.trade in ("subscription", "utility") else 0.15)
        self._date_joint = dice.one(" - ", " -\n", "-", "\n") if ranged else ""
        self._bare_extras = dice.chance(0.5)
        self._currency_in_head = not look.symbol_in_rows and dice.chance(0.4)

    def head(self, key: str) -> Text:
        wording, dice = self.wording, self.wording.dice
        if key == "other":
            return tagged(self._other[0])
        if key == "currency":
            return wording.say("currency_caption") if dice.chance(0.4) else Text()
        if key in _LEVIES:
            return tagged(wording.bill.sums.taxes[_LEVIES.index(key)].name)
        entry = "service_period" if key == "date" and self._date_joint else f"col_{key}"
        if key == "amount" and "gross" in self.keys:
            entry = "col_net"
        elif key == "amount" and "payment" in self.keys:
            entry = "col_charge"
        elif key == "amount" and dice.chance(0.2):
            entry = "col_gross" if wording.bill.sums.inclusive else "col_net"
        elif key == "quantity" and wording.bill.trade == "services" and dice.chance(0.3):
            entry = "col_hours"
        head = wording.caption(entry)
        if self._currency_in_head and key in ("price", "amount", "gross"):
            head += " " + wording.say("currency_note")
        return self.look.caption(head, colon=False)

    def cell(self, key: str, row: int, item: Item) -> Text:
        wording, notation = self.wording, self.wording.notation

        def money(amount: Decimal, *names: str) -> Text:
            return wording.money(amount, *names, row=row, symbol=self.look.symbol_in_rows)

        if item.extra and self._bare_extras and key not in ("amount", "gross", "rate", "tax"):
            return Text()
        match key:
            case "position":
                return tagged(self._position.format(row + 1))
            case "code":
                code = f"{item.code}\n{wording.dice.pattern(self._code_tail)}".strip()
                return tagged(code, Tag("line_items.product_code", row))
            case "date" if self._date_joint:
                end = item.day + timedelta(1 if wording.bill.trade == "hotel" else 30)
                first, last = (notation.date(day, short=True) for day in (item.day, end))
                return first + self._date_joint + last
            case "date":
                return notation.date(item.day, short=True)
            case "quantity":
                count = notation.quantity(item.quantity * (-1) ** self._negative_quantity, row)
                if self._unit_attached:
                    return count + HARD_SPACE + self.cell("unit", row, item)
                return count + self._times
            case "unit":
                return tagged(item.unit, Tag("line_items.unit", row))
            case "price":
                price = money(item.price * (-1) ** self._negative_quantity, "line_items.unit_price")
                return price + f"/{item.unit}" * self._per_unit
            case "discount" if self._discount_as_money:
                return money(cents(item.quantity * item.price) - item.amount, "line_items.discount")
            case "first_levy" | "second_levy":
                levy = wording.bill.sums.taxes[_LEVIES.index(key)]
                return money(cents(self._tax(item) * levy.rate / item.rate))
            case "discount":
                shown = item.discount or self._rate_sign
                return (
                    notation.rate(item.discount, "line_items.discount", row=row)
                    if shown
                    else Text()
                )
            case "rate":
                rate = notation.rate(
                    item.rate, "line_items.tax_rate", row=row, sign=self._rate_sign
                )
                return rate + self._rate_code
            case "tax":
                return money(self._tax(item), "line_items.tax_amount")
            case "amount":
                return money(item.amount, "line_items.amount")
            case "gross":
                names = ["line_items.amount"] * ("amount" not in self.keys)
                return money(item.amount + self._tax(item), *names)
            case "gross_price":
                return money(cents(item.price * (100 + item.rate) / 100))
            case "balance":
                return money(sum((each.amount for each in wording.bill.items[: row + 1]), ZERO))
            case "currency":
                return notation.currency(code=True)
            case "other":
                return wording.fill(wording.book.expand(self._other[1]))
        return Text()

    def _tax(self, item: Item) -> Decimal:
        whole = 100 + item.rate if self.wording.bill.sums.inclusive else 100
        return cents(item.amount * item.rate / whole)


def _choose(wording: Wording) -> list[str]:
    bill, dice = wording.bill, wording.dice
    stay, taxed = bill.trade == "hotel", bool(bill.sums.taxes)
    single = all(item.quantity == 1 for item in bill.items)
    bare = single and dice.chance(1 if bill.trade == "arrears" else 0.7 if stay else 0.4)
    detailed = taxed and wording.book.share("tax_columns_share")
    shares = {
        "position": 0.05 if stay else float(wording.book["position_share"]),
        "date": _DATED.get(bill.trade, 0),
        "code": 0.42 if bill.trade == "goods" else 0.06,
        "description": 1,
        "other": 0.3 if stay else 0.12,
        "quantity": 0 if bare else 0.9 if single else 0.99,
        "unit": 0 if bare or stay else 0.22,
        "price": 0 if bare else 0.93,
        "gross_price": 0.12 * (detailed and not bare and not bill.sums.inclusive),
        "discount": 1 if any(item.discount for item in bill.items) else 0.03 * (not bare),
        "rate": taxed * (0.85 if detailed or len({i.rate for i in bill.items}) > 1 else 0.2),
        "tax": 0.75 if detailed else 0.04 * taxed,
        "amount": 1,
        "gross": 0.85 * (detailed and not bill.sums.inclusive),
        "payment": 0.7 * stay,
    }
    keys = [key for key, share in shares.items() if dice.chance(share)]

    def move(key: str, before: str, share: float) -> None:
        if key in keys and before in keys and dice.chance(share):
            keys.remove(key)
            keys.insert(keys.index(before), key)

    move("quantity", dice.one("description", "description", "code"), 0.24)
    move("price", "quantity", 0.2)
    move("unit", "quantity", 0.2)
    move("description", "code", 0.2)
    move("other", "description", 0.25)
    if not stay:
        move("description", "date", 0.45)
    if "payment" in keys and "gross" not in keys and dice.chance(0.18):
        keys.append("balance")
    move("amount", "rate", 0.8 if "gross" in keys else 0.25)
    if "gross" in keys and keys[keys.index("gross") - 1] == "amount":
        move("amount", "tax", 1)
    move("rate", dice.one("price", "quantity"), 0.12)
    if "price" in keys and keys.index("price") < keys.index("description"):
        keys.remove("price")
        keys.insert(keys.index("description") + 1, "price")
    if "gross" in keys and not stay and dice.chance(0.22):
        keys.remove("amount")
    if bill.form == "delivery_note":
        priced = {"price", "gross_price", "discount", "rate", "tax", "amount", "gross"}
        return [key for key in keys if key not in priced]
    if "unit" in keys and dice.chance(0.08):
        keys.remove("unit")
        keys.append("unit")
    if "tax" in keys and len({line.name for line in bill.sums.taxes}) > 1:
        index = keys.index("tax")
        keys[index : index + 1] = _LEVIES
    return keys
