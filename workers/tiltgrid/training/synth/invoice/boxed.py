"""The head of an official tax form: rows of framed cells, each a tiny caption above its value."""

from tiltgrid.training.synth.blocks import CENTRE, LEFT, Block, paragraph, spaced, stack
from tiltgrid.training.synth.content.parties import Party
from tiltgrid.training.synth.content.wording import Pair, Wording
from tiltgrid.training.synth.invoice.facts import head_facts
from tiltgrid.training.synth.invoice.look import Look
from tiltgrid.training.synth.text import Tag, Text, join, tagged


def boxed_head(wording: Wording, look: Look) -> list[Block]:
    dice, bill = wording.dice, wording.bill
    title = paragraph(wording.value("title").upper(), look.strong.times(1.3))
    office = paragraph(wording.say(dice.one("authority", "platform")), look.strong)
    top = spaced(dice.shuffled([title, office]), look.width, 20)
    facts = look.cells(head_facts(wording, number=True, date=True))
    parties = [
        _section(wording, look, "seller", bill.seller),
        _section(wording, look, "buyer", bill.buyer),
    ]
    return [stack([top, *dice.one([facts, *parties], [parties[0], facts, parties[1]])], 5)]


def _section(wording: Wording, look: Look, role: str, party: Party) -> Block:
    dice = wording.dice
    first = [(wording.say("name_caption"), wording.value(f"{role}_name"))]
    first += wording.tax_numbers(party, role)
    first += [(wording.say("any_caption"), tagged(dice.one("", "-")))] * dice.chance(0.5)
    # One printing of the address runs through its cells.
    tag = Tag(f"{role}_address")
    street, *town = [tagged(line, tag) for line in party.address] or [Text()]
    second: list[Pair] = [
        (wording.say("address_caption"), join(", ", [street, *town[:-1]])),
        (wording.say("town_caption"), join("", town[-1:])),
    ]
    if dice.chance(0.6):
        second.append((wording.say("phone"), dice.one(Text(), wording.say("dial"))))
    head = paragraph(wording.say(role).upper(), look.small.bold())
    head = head.aligned(look.width, dice.one(LEFT, CENTRE)).inked(dice.one("shade", None))
    return stack([head, look.cells(dice.one(first, first[::-1])), look.cells(second)])
