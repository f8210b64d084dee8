"""The priced rows of a till slip."""

import re

from tiltgrid.training.synth.content.items import Item, cents
from tiltgrid.training.synth.content.wording import Wording
from tiltgrid.training.synth.receipt.roll import Roll
from tiltgrid.training.synth.text import Tag, Text, tagged

_VOWELS = re.compile(r"(?<=\w\w)[aeiou](?=\w)")


def print_rows(wording: Wording, roll: Roll, letters: str) -> None:
    """`letters` stand for the tax rates, in the order of the bill's tax lines."""
    dice, book, bill = wording.dice, wording.book, wording.bill
    symbol = dice.chance(0.25)
    capitals, longest = dice.chance(0.25), dice.one(16, 20, 24, 60, 60, 60)
    clipped, counted_extras = dice.chance(0.1), dice.chance(0.3)
    rates = list(dict.fromkeys(item.rate for item in bill.items))

    def cells(row: int, item: Item) -> dict[str, Text]:
        name = (_VOWELS.sub("", item.description) if clipped else item.description)[
            :longest
        ].strip()
        amount = wording.money(item.amount, "line_items.amount", row=row, symbol=symbol)
        unit = "kg" if item.quantity % 1 and bill.trade == "shop" else item.unit
        return {
            "description": tagged(
                name.upper() if capitals else name, Tag("line_items.description", row)
            ),
            "quantity": wording.notation.quantity(item.quantity, row),
            "unit": tagged(unit, Tag("line_items.unit", row)),
            "price": wording.money(item.price, "line_items.unit_price", row=row, symbol=symbol),
            "amount": amount + (f" {letters[rates.index(item.rate)]}" if letters else ""),
            "code": tagged(item.code, Tag("line_items.product_code", row)),
            "rate": wording.notation.rate(item.rate, "line_items.tax_rate", row=row),
        }

    rows = [cells(row, item) for row, item in enumerate(bill.items)]
    if dice.chance(0.27) and bill.trade != "fuel":
        keys = book["till_columns"].split()
        head = [[wording.say(f"till_{key}") for key in keys]] * dice.chance(0.7)
        roll.print_table(
            head + [[row[key] for key in keys] for row in rows], keys.index("description")
        )
        return
    if not symbol and dice.chance(0.2):
        roll.print(">" + wording.value("code"))
    single, multiple = book["till_rows"].split(" // ")
    weighed = book["till_weighed_rows"]
    modified, indent = dice.chance(0.4), dice.one(0, 0.04, 0.08, 0.08, 0.15)
    parted = dice.chance(0.06)
    sectioned = dice.chance(0.07)
    for item, row in zip(bill.items, rows, strict=True):
        form = weighed if item.quantity % 1 else single if item.quantity == 1 else multiple
        if item.extra and not counted_extras:
            form = "  {description}>{amount}"
        if sectioned and dice.chance(0.4):
            roll.print(wording.say("department").upper())
        roll.print(wording.fill(form, **row))
        if parted and not item.extra and dice.chance(0.5):
            part = wording.money(cents(item.amount * dice.randint(10, 60) / 100), symbol=symbol)
            roll.print(wording.say("short_ware")[:18] + " (" + part + ")", indent=0.08)
        if modified and dice.chance(0.45):
            for _ in range(dice.one(1, 1, 1, 2, 3)):
                note = "modifier" if bill.trade == "restaurant" else "row_note"
                # Only its indent tells a menu's free part from a name that wraps.
                said = wording.say("short_ware" if indent and dice.chance(0.45) else note)
                roll.print(said[:24].upper() if capitals else said[:24], indent=indent)
