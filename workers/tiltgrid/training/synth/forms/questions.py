"""The many ways to ask for one thing."""

from string import capwords

from tiltgrid.training.synth.dice import Dice
from tiltgrid.training.synth.forms.catalogue import Concept, phrases, slug


def worded(dice: Dice, key: str, **slots: str) -> str:
    return dice.favour(phrases("en")[key]).format(**slots)


def recased(dice: Dice, question: str) -> str:
    if dice.chance(0.88):
        return question
    return dice.one(question.lower(), question.lower().rstrip("?."), question.rstrip("?."))


def field_name(dice: Dice, name: str) -> str:
    """As a schema's key."""
    short = name.replace(" number", dice.one(" number", " no", " num", " id"))
    return dice.one(name, name, capwords(name), name.capitalize(), slug(name), slug(short))


def question(dice: Dice, concept: Concept, name: str | None = None, *, about: str = "") -> str:
    """`name` is the one that the caption shows; many questions use other words.

    `about` is what the document is called.
    """
    if concept.questions and (concept.form == "flag" or dice.chance(0.3)):
        natural = dice.choice(concept.questions)
        if concept.form != "flag" and dice.chance(0.15):
            return worded(dice, "ask_explained", n=dice.favour(concept.names), q=natural)
        return natural
    if name not in concept.names or dice.chance(0.45):
        name = dice.favour(concept.names)
    if dice.chance(0.16):
        return field_name(dice, name)
    others = [other for other in concept.names if other != name]
    if others and dice.chance(0.2) and len(others) < 6:
        name = either(dice, *dice.shuffled([name, dice.choice(others)]))
    if about and about not in name and dice.chance(0.18):
        return worded(dice, "ask_about", n=name, about=about)
    special = f"ask_{concept.form}"
    return worded(dice, special if special in phrases("en") and dice.chance(0.6) else "ask", n=name)


def either(dice: Dice, first: str, second: str) -> str:
    head, _, last = first.rpartition(" ")
    if head and second.endswith(f" {last}"):
        return f"{head} or {second}"
    return dice.favour([f"{first} or {second}", f"{first} ({second})", f"{first} / {second}"])
