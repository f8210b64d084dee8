"""A till slip, ticket or card slip from top to bottom."""

from tiltgrid.training.synth.blocks import CENTRE, LEFT, Block
from tiltgrid.training.synth.content.items import cents
from tiltgrid.training.synth.content.wording import Wording
from tiltgrid.training.synth.receipt.roll import Roll
from tiltgrid.training.synth.receipt.rows import print_rows
from tiltgrid.training.synth.receipt.seller import print_seller
from tiltgrid.training.synth.receipt.sums import TillSums
from tiltgrid.training.synth.text import Text, join


def receipt_pages(wording: Wording) -> list[Block]:
    dice, bill = wording.dice, wording.bill
    roll = Roll(dice)
    align = CENTRE if dice.chance(0.8) else LEFT
    foot = print_seller(wording, roll, align)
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
    if dice.chance(0.05):
        sections.append([wording.say("till_maker")])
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


def _facts(wording: Wording) -> tuple[list[Text], list[Text]]:
    """The number, the date and the till's own notes: those above the rows, and those below."""
    dice = wording.dice
    joint = dice.one(": ", ": ", " ", ":", ">", ":>")
    facts = [join(joint, pair) for pair in wording.pairs("till_facts", dice.randint(1, 5))]
    if wording.bill.trade == "ticket":
        facts += [join(joint, pair) for pair in wording.pairs("ticket_facts", dice.randint(0, 2))]
    facts += [wording.say("till_counters")] * dice.chance(0.25)
    dated = dice.chance(0.97)
    if dice.chance(0.72):
        caption = wording.say("receipt_number")
        glue = dice.one("", " ") if caption.chars.endswith("#") else joint
        glue = dice.weighted({glue: 22, "\n": 1, " #": 1 - caption.chars.count("#")})
        number = caption + glue + wording.value("invoice_number")
        if ">" not in glue and dice.chance(0.25):
            number = wording.say("till_number_line", number=number)
            dated = dated and not number.prints("issue_date")
        facts.insert(dice.one(0, 0, dice.randint(0, len(facts)), len(facts)), number)
    if dated:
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
