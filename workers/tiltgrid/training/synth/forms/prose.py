"""Sentences that hold values, and small print that holds none."""

import re

from tiltgrid.training.synth.blocks import Block, paragraph
from tiltgrid.training.synth.forms.catalogue import concepts, data, phrases, slug
from tiltgrid.training.synth.forms.draft import Draft
from tiltgrid.training.synth.forms.entries import period_ends
from tiltgrid.training.synth.text import Text, join, tagged

_SLOT = re.compile(r"\[([^]]+)\]")


def prose(draft: Draft, width: float) -> Block:
    dice = draft.dice
    english = draft.language == "en"
    makers = (
        (_written, _written, _written, _plain, _plain, _filler) if english else (_plain, _filler)
    )
    sentences = [dice.choice(makers)(draft) for _ in range(dice.randint(2, 5))]
    sentences = list({text.chars: text for text in sentences if text}.values())
    if len(sentences) > 1 and dice.chance(0.25):
        numbered = (f"{n}. " + text for n, text in enumerate(sentences, 1))
        return paragraph(join("\n", numbered), draft.style.font, width).within(width)
    return paragraph(join(" ", sentences), draft.style.font, width).within(width)


def small_print(draft: Draft, width: float) -> Block:
    fillers = draft.dice.sample(phrases(draft.language)["filler"], draft.dice.randint(1, 3))
    sentences = [tagged(filler) for filler in fillers]
    if draft.dice.chance(0.4):
        sentences.append(_plain(draft))
    return paragraph(join(" ", draft.dice.shuffled(sentences)), draft.style.small, width).within(
        width
    )


def _filler(draft: Draft) -> Text:
    return tagged(draft.dice.choice(phrases(draft.language)["filler"]))


def _plain(draft: Draft) -> Text:
    """Any concept, named in the sentence."""
    concept = draft.pick(
        "id", "date", "amount", "price", "number", "count", "firm", "person", "party"
    )
    if not concept:
        return Text()
    name = draft.dice.favour(concept.foreign.get(draft.language, concept.names))
    draft.ask(concept, name)
    before, after = (
        draft.dice.choice(phrases(draft.language)["sentence"]).replace("{n}", name).split("{v}")
    )
    return before + draft.values.draw(concept, concept.key) + after


def _written(draft: Draft) -> Text:
    """A sentence that says what its values are without their captions."""
    dice, text = draft.dice, Text()
    topic = dice.choice((*draft.kind.topics, "general"))
    parts = _SLOT.split(dice.choice(data("sentences")[topic].strip().splitlines()))
    used = [concepts()[slug(name)] for name in parts[1::2]]
    if not all(map(draft.free, used)):
        return text
    for words, concept in zip(parts[::2], used, strict=False):
        draft.claim(concept)
        if concept.form == "period":
            start, end = period_ends(draft, concept)
            text += words + start + dice.one(" to ", " through ", " until ") + end
        else:
            draft.ask(concept)
            text += words + draft.values.draw(concept, concept.key)
    return text + parts[-1]
