"""Captions with their values, before they are laid out."""

from dataclasses import replace
from datetime import timedelta

from tiltgrid.training.synth.forms.catalogue import Concept, concepts, phrases
from tiltgrid.training.synth.forms.composed import invented, owned, relatives
from tiltgrid.training.synth.forms.draft import Draft, Entry
from tiltgrid.training.synth.forms.questions import worded
from tiltgrid.training.synth.text import Text, tagged


def some_entries(draft: Draft, count: int) -> list[Entry]:
    dice, found = draft.dice, list[Entry]()
    for _ in range(count):
        if len(found) >= count:
            break
        source = dice.weighted(
            {"listed": 66, "relatives": 13, "invented": 9, "two": 5, "span": 5, "flag": 2}
        )
        if source == "relatives":
            found += [entry(draft, one) for one in relatives(draft)]
        elif source == "invented":
            found += [entry(draft, one) for one in invented(draft)]
        elif source == "two":
            found += _two_in_one(draft)
        elif one := draft.pick(*{"span": ["period"], "flag": ["flag"]}.get(source, [])):
            found += _period(draft, one) if one.form == "period" else [entry(draft, one)]
    return found


def entry(draft: Draft, concept: Concept, *, sure: bool = False) -> Entry:
    """Unless it is `sure`, the field may be left empty."""
    dice = draft.dice
    caption, name = draft.caption(concept)
    if concept.form == "flag":
        answer = dice.one("yes", "no")
        draft.asked.append(replace(draft.asking(concept), answer=answer))
        return Entry(caption, tagged(draft.say(answer)))
    if not sure and dice.chance(0.07):
        draft.blank.append(draft.asking(concept, name))
        return Entry(caption, Text())
    if concept.form == "choice" and dice.chance(0.5):
        answer = dice.choice(concept.detail)
        draft.asked.append(draft.choose(concept, answer))
        return Entry(caption, tagged(answer))
    draft.ask(concept, name)
    value = draft.values.draw(concept, concept.key)
    if concept.form in ("firm", "party", "person") and dice.chance(0.12):
        code = owned(concept, Concept("id", (), ("code", "ID", "number")))
        if draft.claim(code):
            draft.ask(code)
            value += " (" + draft.values.draw(code, code.key) + ")"
    return Entry(caption, value)


def revised(draft: Draft, number: Entry, owner: Concept) -> Entry:
    """With a revision after the number, unless the document has one already."""
    if not draft.claim(revision := concepts()["revision"]):
        return number
    part = Concept("id", ("{=#}", "{=0#}", "{=?}"), ("revision", "version"))
    draft.ask(one := replace(owned(owner, part), questions=revision.questions))
    return _both(draft, number, Entry(draft.say("revision"), draft.values.draw(one, one.key)))


def _two_in_one(draft: Draft) -> list[Entry]:
    form = draft.dice.one("id", "id", "date", "count", "person")
    if not (first := draft.pick(form)):
        return []
    one = entry(draft, first, sure=True)
    if form == "id" and draft.dice.chance(0.3):
        return [revised(draft, one, first)]
    second = draft.pick(draft.dice.one(form, form, "date"))
    return [_both(draft, one, entry(draft, second)) if second else one]


def _both(draft: Draft, one: Entry, two: Entry) -> Entry:
    caption = one.caption + draft.dice.one(" / ", "/") + two.caption
    return Entry(caption, one.value + (" / " if two.value else " /") + two.value)


def period_ends(draft: Draft, concept: Concept) -> tuple[Text, Text]:
    """The first and the last day, each with its question."""
    dice, start = draft.dice, draft.values.day()
    days = {
        "start": start,
        "end": start + timedelta(dice.one(6, 13, 30, 364, dice.randint(1, 200))),
    }
    texts = []
    for end, day in days.items():
        name = dice.favour(concept.names)
        bare = name.removesuffix(" period").removesuffix(" dates")
        asked = worded(dice, f"ask_{end}", n=name, bare=bare)
        one = Concept("date", (), (f"{concept.key} {end}",))
        draft.asked.append(replace(draft.asking(one), question=asked))
        texts.append(draft.values.date(day, one.key))
    # A plain "start date" could mean this period's.
    draft.reserve(phrases("en")["period_terms"])
    return texts[0], texts[1]


def _period(draft: Draft, concept: Concept) -> list[Entry]:
    caption, _ = draft.caption(concept)
    start, end = period_ends(draft, concept)
    if draft.dice.chance(0.25):
        first, last = draft.say("ends").split("/")
        return [Entry(f"{caption} {first}", start), Entry(f"{caption} {last}", end)]
    before, between = draft.say("span").split("_")
    return [Entry(caption, before + start + between + end)]
