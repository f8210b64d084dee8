"""Tick boxes."""

from dataclasses import replace

from tiltgrid.training.synth.blocks import LEFT, Block, beside, paragraph, stack, table
from tiltgrid.training.synth.forms.draft import Draft
from tiltgrid.training.synth.text import tagged


def tick_boxes(draft: Draft, width: float) -> Block:
    parts = [draft.dice.one(_options, _flags)(draft) for _ in range(draft.dice.one(1, 1, 2))]
    return stack([part.within(width) for part in parts], draft.style.font.size * 0.7)


def _box(draft: Draft, words: str, ticked: bool) -> Block:
    style = draft.style
    return paragraph(tagged(f"{style.ticks[not ticked]} {words}"), style.font)


def _options(draft: Draft) -> Block:
    dice = draft.dice
    if not (concept := draft.pick("choice")):
        return Block()
    answer = dice.choice(concept.detail) if dice.chance(0.92) else None
    draft.asked.append(draft.choose(concept, answer))
    caption = draft.style.caption(draft.caption(concept)[0])
    boxes = [_box(draft, option, option == answer) for option in concept.detail]
    options = stack(boxes) if dice.chance(0.3) else beside(boxes, dice.uniform(9, 24))
    return stack([caption, options]) if dice.chance(0.4) else beside([caption, options], 10)


def _flags(draft: Draft) -> Block:
    dice, both, rows = draft.dice, draft.dice.chance(0.45), []
    words = draft.say("yes_no").split("/")
    for _ in range(dice.randint(2, 4)):
        if concept := draft.pick("flag"):
            caption, answer = draft.caption(concept)[0], dice.one("yes", "no")
            draft.asked.append(replace(draft.asking(concept), answer=answer))
            if both:
                boxes = [
                    _box(draft, words[0], answer == "yes"),
                    _box(draft, words[1], answer == "no"),
                ]
                rows.append([draft.style.caption(caption), *boxes])
            else:
                rows.append([_box(draft, draft.style.cased(caption), answer == "yes")])
    lines = table(rows, [LEFT] * (3 if both else 1), 14)
    return beside([row[0] for row in rows], 18) if not both and dice.chance(0.5) else stack(lines)
