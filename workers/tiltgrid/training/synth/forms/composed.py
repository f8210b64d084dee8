"""Concepts put together from parts: near relatives, and made-up ones."""

from functools import cache

from tiltgrid.training.synth.forms.catalogue import FOREIGN, Concept, concept, data, lines, split
from tiltgrid.training.synth.forms.draft import Draft


def relatives(draft: Draft) -> list[Concept]:
    """Two to four that differ in one word; those left out become hard absent questions."""
    dice, family = draft.dice, draft.dice.choice(data("families")["family"])
    noun = dice.choice(lines(family["nouns"]))
    members = _members(family["qualifiers"], tuple(noun))
    # With a bare "premium" beside a net and a gross one, no question would have one answer.
    bare = concept(noun[0], noun[1])
    if not all(map(draft.free, members)) or not (family.get("shared") or draft.claim(bare)):
        return []
    chosen = sorted(dice.sample(range(len(members)), min(dice.one(1, 2, 2, 3, 4), len(members))))
    rest = [member for index, member in enumerate(members) if index not in chosen]
    draft.lacking += dice.sample(rest, min(len(rest), 2))
    return [members[index] for index in chosen if draft.claim(members[index])]


@cache
def _members(qualifiers: str, noun: tuple[str, ...]) -> tuple[Concept, ...]:
    form, nouns, *foreign_nouns = noun
    members = []
    for words, *foreign in lines(qualifiers):
        captions = [_joined(word, one) for one in split(nouns) for word in split(words)]
        spoken = [
            _joined(word, one)
            for word, one, _ in zip(foreign, foreign_nouns, FOREIGN, strict=False)
        ]
        members.append(concept(form, "|".join(captions), "", *spoken))
    return tuple(members)


def _joined(qualifier: str, noun: str) -> str:
    return qualifier.replace("_", noun) if "_" in qualifier else f"{qualifier} {noun}"


def made_up(draft: Draft, *forms: str) -> Concept:
    """A concept that only its words can identify; `forms` narrows the choice."""
    dice, parts = draft.dice, data("families")["open"]
    form, nouns = dice.choice([n for n in lines(parts["nouns"]) if not forms or n[0] in forms])
    known = dice.chance(0.6) and draft.language == "en"
    subject = draft.book.expand(dice.choice(split(parts["subjects" if known else "words"])))
    return concept(form, "|".join(_joined(subject, noun) for noun in split(nouns)))


def invented(draft: Draft) -> list[Concept]:
    """One or two made-up concepts of one form, with another to be asked in vain."""
    dice = draft.dice
    form, _ = dice.choice(lines(data("families")["open"]["nouns"]))
    draft.lacking.append(made_up(draft, form))
    made = [made_up(draft, form) for _ in range(dice.one(1, 1, 2))]
    return [one for one in made if draft.claim(one)]


def owned(owner: Concept, part: Concept) -> Concept:
    """Such as the carrier's phone number."""
    captions = [
        form.format(who, what)
        for who in owner.names[:3]
        for what in part.names
        for form in ("{} {}", "{}'s {}", "{1} of the {0}")
    ]
    return Concept(part.form, part.detail, tuple(captions))
