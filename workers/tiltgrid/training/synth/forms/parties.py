"""Names with their addresses: the letterhead, and blocks under a heading."""

from tiltgrid.training.synth.blocks import LEFT, Block, Ink, beside, paragraph, stack
from tiltgrid.training.synth.content.parties import make_address
from tiltgrid.training.synth.forms.catalogue import Concept, groups
from tiltgrid.training.synth.forms.composed import owned
from tiltgrid.training.synth.forms.draft import Draft
from tiltgrid.training.synth.text import Tag, Text, join, tagged


def particulars(draft: Draft, owner: Concept, between: str = "\n") -> Text:
    """The address and a few captioned lines."""
    dice = draft.dice
    address, *parts = groups("columns")["particulars"]
    found = []
    if draft.claim(one := owned(owner, address)):
        if dice.chance(0.45):
            draft.ask(one)
        tag = Tag(one.key)
        found.append(tagged(between.join(make_address(draft.book)), tag))
    for index, part in enumerate(parts):
        one = owned(owner, part)
        if not dice.chance(0.5 / (1 + index * 0.6)):
            if dice.chance(0.04):
                draft.lacking.append(one)
        elif draft.claim(one):
            if dice.chance(0.35):
                draft.ask(one)
            draft.reserve(part.terms)
            found.append(f"{draft.caption(part)[0]}: " + draft.values.draw(one, one.key))
    return join(between, found)


def address_blocks(draft: Draft, width: float) -> Block:
    dice, style = draft.dice, draft.style
    count = 1 if width < 330 else dice.one(1, 2, 2, 2, 3)
    each, blocks = width / (count if width < 330 else max(count, 2)) - 12, []
    inks: list[Ink | None] = [None, None, "rule", "shade"]
    ink, aside = dice.choice(inks), count < 3 and dice.chance(0.2)
    for _ in range(count):
        if owner := draft.pick("firm", "party"):
            caption, name = draft.caption(owner)
            draft.ask(owner, name)
            text = draft.values.draw(owner, owner.key) + "\n" + particulars(draft, owner)
            head = paragraph(tagged(style.cased(caption) + style.colon), style.strong, each)
            if aside:
                block = beside([head, paragraph(text, style.font, each * 0.7)], 8)
            else:
                head = head.aligned(each, LEFT).inked(ink)
                block = stack([head, paragraph(text, style.font, each)], 2)
            blocks.append(block.aligned(each, LEFT))
    if dice.chance(0.25):
        blocks = [block.padded(4, 3).inked("frame") for block in blocks]
    return beside(blocks, 6).within(width)
