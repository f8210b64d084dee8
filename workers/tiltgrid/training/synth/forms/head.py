"""The top of a document: who issued it, what it is, and its own number and date."""

from dataclasses import replace

from tiltgrid.training.synth.blocks import CENTRE, LEFT, RIGHT, Block, paragraph, spaced, stack
from tiltgrid.training.synth.forms.catalogue import Concept, concepts, phrases, slug
from tiltgrid.training.synth.forms.draft import Draft
from tiltgrid.training.synth.forms.entries import entry, revised, some_entries
from tiltgrid.training.synth.forms.pairs import pairs
from tiltgrid.training.synth.forms.parties import particulars
from tiltgrid.training.synth.text import Tag, Text, tagged


def head(draft: Draft) -> tuple[Block, Text]:
    """With the line that later pages repeat."""
    dice, style, width = draft.dice, draft.style, draft.style.width
    title = _title(draft)
    own = _own(draft, "id", "number")
    number = entry(draft, own, sure=True)
    facts = [entry(draft, _own(draft, "date", "date"), sure=True)]
    running = title + f"   {number.caption} " + number.value
    if dice.chance(0.22):
        title += dice.one(" ", " # ", " No. ", " - ", " #") + number.value
    else:
        facts.insert(
            dice.one(0, 0, 1), revised(draft, number, own) if dice.chance(0.12) else number
        )
    plan = dice.weighted({"split": 5, "centred": 2, "banner": 3})
    letterhead = _letterhead(draft, CENTRE if plan == "centred" else LEFT)
    facts += some_entries(draft, dice.randint(0, 7))
    heading = paragraph(title, style.strong.times(dice.uniform(1.1, 2.1)), width * 0.55)
    if plan == "split":
        side = stack([heading, pairs(draft, facts, width * 0.48)], 6, dice.one(LEFT, RIGHT))
        return spaced([letterhead, side][:: dice.one(1, 1, 1, -1)], width, 14), running
    if plan == "centred":
        top = [block.aligned(width, CENTRE) for block in (letterhead, heading)]
    else:
        top = [spaced([letterhead, heading][:: dice.one(1, -1)], width, 14).padded(0, 3)]
        top[0] = top[0].inked(dice.one("rule", None))
    return stack([*top, pairs(draft, facts, width)], style.gap), running


def _title(draft: Draft) -> Text:
    title = draft.kind.title
    words = draft.dice.favour(title.foreign.get(draft.language, title.captions)).lstrip("~")
    if draft.dice.chance(0.25):
        draft.asked.append(
            draft.asking(Concept("text", (), ("document title", "title of the document")))
        )
    return tagged(words.upper() if draft.dice.chance(0.55) else words, Tag("document_title"))


def _own(draft: Draft, form: str, word: str) -> Concept:
    noun, said = draft.kind.noun, phrases("en")
    own = Concept(
        form,
        (),
        tuple(caption.format(noun) for caption in said[f"own_{word}"]),
        tuple(asked.format(draft.kind.title.names[0]) for asked in said[f"ask_own_{word}"]),
        {} if draft.language == "en" else {draft.language: phrases(draft.language)[f"own_{word}"]},
    )
    # A listed concept of the same name has synonyms, which are then taken too.
    for same in concepts().values():
        if own.key in same.terms:
            draft.reserve(same.terms)
    draft.reserve(own.terms)
    return own


def _letterhead(draft: Draft, align: float) -> Block:
    dice, style = draft.dice, draft.style
    role = concepts()[slug(draft.kind.issuer)]
    issuer = replace(
        role,
        form="firm",
        captions=(*role.captions[:2], "Issuer", *role.captions[2:]),
        questions=(*role.questions, *phrases("en")["ask_issuer"]),
    )
    draft.reserve(issuer.terms)
    draft.ask(issuer)
    width = style.width * (0.9 if align == CENTRE else 0.45)
    font = style.strong.times(dice.uniform(1, 1.7))
    blocks = [paragraph(draft.values.draw(issuer, issuer.key), font, width, align)]
    if dice.chance(0.8):
        between = dice.one("\n", ", ") if align == CENTRE else "\n"
        text = particulars(draft, issuer, between)
        blocks.append(paragraph(text, dice.one(style.font, style.small), width, align))
    return stack(blocks, 2, align)
