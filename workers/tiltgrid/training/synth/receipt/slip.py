"""A till slip, ticket or card slip from top to bottom."""

from tiltgrid.training.synth.blocks import CENTRE, LEFT, Block
from tiltgrid.training.synth.content.items import cents
from tiltgrid.training.synth.content.wording import Pair, Wording
from tiltgrid.training.synth.invoice.addresses import contacts
from tiltgrid.training.synth.receipt.roll import Roll
from tiltgrid.training.synth.receipt.rows import print_rows
from tiltgrid.training.synth.receipt.sums import TillSums
from tiltgrid.training.synth.text import Text, join


def receipt_pages(wording: Wording) -> list[Block]:
    dice, bill = wording.dice, wording.bill
    roll = Roll(dice)
    align = CENTRE if dice.chance(0.8) else LEFT
    head, foot = _seller(wording)
    if dice.chance(0.1):
        roll.print(wording.say("welcome"), align)
    if dice.chance(0.9):
        logo = dice.one(roll.font, roll.large, roll.font.bold().times(dice.uniform(1.4, 3)))
        name = wording.value(dice.one("brand", "brand", "seller_name"))
        if dice.chance(0.15):
            first, *rest = name.split(" ")
            name = join("\n", [first, join(" ", rest)])
        if align == CENTRE:
            roll.print_framed(name, logo)
        else:
            roll.print(name, align, logo)
    roll.print_lines(head, align)
    roll.divide()
    if dice.chance(0.3):
        roll.print_framed(wording.value("title"), dice.one(roll.font, roll.large))
    early, late = _facts(wording)
    roll.print_lines(early, dice.one(LEFT, LEFT, align))
    roll.divide()

    card_slip = dice.chance(0.2 if bill.trade == "ticket" else 0.04)
    lettered = bill.sums.inclusive and bill.sums.taxes and dice.chance(0.4)
    letters = dice.one("ABC", "ABC", "123", "BAC", "abc") if lettered else ""
    sums = TillSums(wording, roll)
    if not card_slip:
        if bill.trade != "ticket" or dice.chance(0.6):
            print_rows(wording, roll, letters)
        roll.divide()
        sums.print(letters)
    sections = [late, foot, wording.several("till_note", dice.one(0, 1, 1, 2, 3, 4))]
    if dice.chance(0.3):
        sections.append([wording.say("till_prose")])
    if card_slip or (sums.by_card and dice.chance(0.5)):
        sections.insert(0, _card_lines(wording, amount=card_slip or dice.chance(0.6)))
    if "fiscal_lines" in wording.book and dice.chance(0.3):
        sections.append(wording.several("fiscal_lines", dice.randint(2, 5)))
    if dice.chance(0.18):
        sections.append([wording.say("serial_lines") for _ in range(dice.randint(1, 6))])
    if bill.trade == "restaurant" and wording.book.share("tip_hint_share"):
        sections.append(_tip_hints(wording))
    for section in sections if dice.chance(0.5) else dice.shuffled(sections):
        if section:
            roll.print_lines(section, dice.one(LEFT, align))
            roll.divide()
    if dice.chance(0.75):
        roll.print(wording.say("thanks"), align)
    return [roll.torn_off()]


def _run_in(wording: Wording, pairs: list[Pair]) -> list[Text]:
    joint = wording.dice.one(": ", ": ", " ", ":", " : ")
    return [join(joint, pair) for pair in pairs]


def _seller(wording: Wording) -> tuple[list[Text], list[Text]]:
    """The seller's particulars: those under the name, and those at the foot."""
    dice, seller = wording.dice, wording.bill.seller
    head: list[Text] = []
    foot: list[Text] = []
    place = foot if dice.chance(0.1) else head
    if dice.chance(0.3):
        sign = wording.value("brand") if dice.chance(0.3) else Text()
        head.append(join(" ", [sign, wording.say("branch")]))
    if dice.chance(0.5 if seller.name != seller.brand else 0.05):
        dice.one(place, place, foot).append(wording.value("seller_name"))
    if dice.chance(0.92):
        lines = seller.address
        place.append(
            wording.address(lines, "seller_address", dice.one("\n", "\n", "\n", ", ", " - "))
        )
        if lines and dice.chance(0.08):
            place[-1] += dice.one(" ", ", ", " - ") + _run_in(wording, contacts(wording, 1))[0]
    place += _run_in(wording, contacts(wording, dice.one(0, 1, 1, 1, 2)))
    if dice.chance(0.85):
        dice.one(head, head, foot).extend(_run_in(wording, wording.tax_numbers(seller, "seller")))
    return head, foot


def _facts(wording: Wording) -> tuple[list[Text], list[Text]]:
    """The number, the date and the till's own notes: those above the rows, and those below."""
    dice = wording.dice
    joint = dice.one(": ", ": ", " ", ":", ">", ":>")
    facts = [join(joint, pair) for pair in wording.pairs("till_facts", dice.randint(1, 5))]
    if wording.bill.trade == "ticket":
        facts += [join(joint, pair) for pair in wording.pairs("ticket_facts", dice.randint(0, 2))]
    if dice.chance(0.7):
        caption = wording.say("receipt_number")
        glue = dice.one("", " ") if caption.chars.endswith("#") else joint
        facts.insert(dice.one(0, 0, len(facts)), caption + glue + wording.value("invoice_number"))
    if dice.chance(0.97):
        facts.insert(dice.randint(0, len(facts)), wording.say("till_date"))
    lines: list[Text] = []
    for fact in facts:
        short = lines and len(lines[-1] + fact) < 34 and ">" not in (lines[-1] + fact).chars
        if short and dice.chance(0.55):
            lines[-1] += ">" + fact
        else:
            lines.append(fact)
    cut = dice.one(len(lines), len(lines), 0, dice.randint(0, len(lines)))
    return lines[:cut], lines[cut:] + [wording.say("till_date")] * dice.chance(0.12)


def _card_lines(wording: Wording, *, amount: bool) -> list[Text]:
    dice = wording.dice
    lines = wording.several("card_lines", dice.randint(4, 11))
    if amount:
        lines.insert(dice.randint(len(lines) // 2, len(lines)), wording.say("card_amount"))
    return lines if dice.chance(0.5) else [join(" ", line.split(">")) for line in lines]


def _tip_hints(wording: Wording) -> list[Text]:
    total, form = wording.bill.sums.total, wording.book["tip_hint"]
    lines = [wording.say("tip_head")]
    for percent in wording.dice.one((15, 18, 20), (18, 20, 22), (10, 15), (10,)):
        tip = cents(total * percent / 100)
        given = {"tip": wording.money(tip), "sum": wording.money(total + tip)}
        lines.append(f"{percent}%" + wording.fill(form, **given))
    return lines
