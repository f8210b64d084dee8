"""From a seed to a document with its questions."""

from dataclasses import replace

from tiltgrid.training.synth.blocks import Block
from tiltgrid.training.synth.dice import Dice
from tiltgrid.training.synth.forms.asked import Asked, Form
from tiltgrid.training.synth.forms.catalogue import Concept, kinds, slug
from tiltgrid.training.synth.forms.draft import Draft
from tiltgrid.training.synth.forms.pages import lay_out
from tiltgrid.training.synth.forms.questions import recased, worded

_ABSENT = 0.17


def compose_form(seed: int) -> Form:
    dice = Dice(f"form {seed}")
    draft = Draft(dice)
    pages = tuple(lay_out(draft))
    count = min(dice.randint(10, 23), len(draft.asked))
    missing = sum(dice.chance(_ABSENT) for _ in range(count))
    unprinted = _unprinted(draft, pages)
    absent = [*draft.blank[:3], *(_absent(draft, one) for one in unprinted[1:])]
    asked = [
        _kind(draft),
        *dice.sample(draft.asked, count - missing),
        *dice.sample(absent, min(missing, len(absent))),
        *_mention(draft, unprinted[:1]),
    ]
    unique = {one.name: replace(one, question=recased(dice, one.question)) for one in asked}
    return Form(pages=pages, asked=tuple(dice.shuffled(list(unique.values()))))


def _unprinted(draft: Draft, pages: tuple[Block, ...]) -> list[Concept]:
    """Concepts that the document might have held, and of which it says nothing."""
    dice = draft.dice
    words = slug(" ".join(run.text.chars for page in pages for run in page.runs))
    found = [one for one in dice.shuffled(draft.lacking)[:4] if draft.claim(one)]
    picked = [draft.pick("flag") if dice.chance(0.08) else draft.pick() for _ in range(5)]
    found += [one for one in picked if one and one.form != "period"]
    return dice.shuffled(
        [one for one in found if not any(f"_{t}_" in f"_{words}_" for t in one.terms)]
    )


def _absent(draft: Draft, concept: Concept) -> Asked:
    if concept.form == "choice" and draft.dice.chance(0.5):
        return draft.choose(concept, None)
    return draft.asking(concept)


def _mention(draft: Draft, unprinted: list[Concept]) -> list[Asked]:
    dice = draft.dice
    answer = dice.one("yes", "no")
    pool = [one for one in (draft.printed if answer == "yes" else unprinted) if one.form != "flag"]
    if not pool or dice.chance(0.5):
        return []
    asked = worded(dice, "ask_mention", n=dice.favour(dice.choice(pool).names))
    return [Asked(name="mention", type="yes/no", question=asked, answer=answer)]


def _kind(draft: Draft) -> Asked:
    dice, own = draft.dice, draft.kind
    others = dice.sample([kind for kind in kinds() if kind.noun != own.noun], dice.randint(2, 5))
    recase = dice.one(str, str, str.capitalize, slug)
    options = [recase(dice.favour(kind.title.names)) for kind in (own, *others)]
    return Asked(
        name="document_kind",
        type="choice",
        question=worded(dice, "ask_kind"),
        options=tuple(dice.shuffled(options)),
        answer=options[0],
    )
