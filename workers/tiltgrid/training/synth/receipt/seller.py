"""Who issued a till slip: the sign at its top and the particulars below it or at the foot."""

from tiltgrid.training.synth.blocks import CENTRE
from tiltgrid.training.synth.content.sign import sign_lines
from tiltgrid.training.synth.content.wording import Pair, Wording
from tiltgrid.training.synth.invoice.addresses import contacts
from tiltgrid.training.synth.receipt.roll import Roll
from tiltgrid.training.synth.text import Text, join


def print_seller(wording: Wording, roll: Roll, align: float) -> list[Text]:
    """Prints the head of the slip, and returns the lines that are kept for its foot."""
    dice, bill = wording.dice, wording.bill
    # A ticket's large print says what it is good for; its issuer may stand anywhere.
    headed = bill.trade == "ticket" and dice.chance(0.4)
    if headed:
        roll.print(wording.say("ticket_heading"), align, roll.large)
    elif dice.chance(0.1):
        roll.print(wording.say("welcome"), align)
    if dice.chance(0.1):
        roll.print(wording.say("logo_scraps"), align, roll.font.times(dice.uniform(1, 3)))
    signed = dice.chance(0.2 if headed else 0.88)
    sign = dice.weighted({"brand": 6, "seller_name": 3, "outlet": 1})
    if signed:
        _print_sign(wording, roll, wording.value(sign), align)
    head: list[Text] = []
    foot: list[Text] = []
    place = foot if dice.chance(0.6 if headed else 0.1) else head
    if signed and dice.chance(0.24):
        head.append(wording.say(dice.one("branch", "tagline")))
    if sign != "outlet" and dice.chance(0.16):
        head.append(wording.value(dice.one("outlet", "outlet", "brand")))
    named = signed and (sign == "seller_name" or bill.seller.name == bill.seller.brand)
    if dice.chance(0.07 if named else 0.55 if signed else 0.85):
        name = wording.say("operator") if dice.chance(0.13) else wording.value("seller_name")
        lines = dice.one(place, place, place, foot)
        lines.insert(dice.one(0, len(lines), len(lines)), name)
    if dice.chance(0.06):
        place.append(wording.say("owner"))
    if dice.chance(0.92):
        _add_address(wording, place)
    place += _run_in(wording, contacts(wording, dice.one(0, 1, 1, 1, 2)))
    numbers = wording.tax_numbers(bill.seller, "seller") * dice.chance(0.85)
    numbers += wording.pairs("register", wording.book.share("till_register_share"))
    lines, said = dice.one(head, head, foot), _run_in(wording, dice.shuffled(numbers))
    # Names come first, but the numbers may stand before the address.
    index = min(1, len(lines)) if dice.chance(0.15) else len(lines)
    lines[index:index] = [join(dice.one("\n", "\n", "\n", " ", ", "), said)]
    roll.print_lines(head, align)
    if dice.chance(0.05 if signed else 0.3):
        foot.append(wording.say("seller_thanks"))
    return [line for line in foot if line]


def _print_sign(wording: Wording, roll: Roll, name: Text, align: float) -> None:
    dice = wording.dice
    if not name:
        return
    font = dice.one(
        roll.font, roll.font, roll.large, roll.large, roll.font.bold().times(dice.uniform(1.4, 3))
    )
    name = name.upper() if dice.chance(0.3) else name
    if dice.chance(0.14):
        roll.print(wording.say("till_sign", name=name), align, dice.one(roll.font, font))
        return
    lines = sign_lines(dice, name, 0.25)
    if dice.chance(0.04):
        edge = Text() + "*" * 24
        roll.print_lines([edge, *("*>" + line + ">*" for line in lines), edge], CENTRE)
    elif len(lines) == 1 and align == CENTRE:
        roll.print_framed(lines[0], font)
    else:
        small = dice.one(None, None, 0, len(lines) - 1) if len(lines) > 1 else None
        for index, line in enumerate(lines):
            roll.print(line, align, roll.font if index == small else font)


def _add_address(wording: Wording, lines: list[Text]) -> None:
    dice = wording.dice
    joint = dice.weighted({"\n": 12, ", ": 4, " - ": 2, " ": 1, " / ": 0.5, " * ": 0.5})
    address = wording.address(wording.bill.seller.address, "seller_address", joint)
    if not address:
        return
    if dice.chance(0.12):
        contact = dice.one(wording.say("dial"), *_run_in(wording, contacts(wording, 1)))
        address += dice.one(" ", "  ", ", ", " - ") + contact
    if dice.chance(0.07):
        lines.append(wording.say("address_lead") + " " + address)
    elif lines and lines[-1].prints("seller_name") and dice.chance(0.12):
        lines[-1] += dice.one(", ", " - ", " ") + address
    else:
        lines.append(address)


def _run_in(wording: Wording, pairs: list[Pair]) -> list[Text]:
    joint = wording.dice.one(": ", ": ", " ", ":", " : ")
    return [join(joint, pair) for pair in pairs]
