"""Tables whose answers stand where a row's caption and a column's cross."""

from datetime import timedelta
from decimal import Decimal

from babel.dates import format_date

from tiltgrid.training.synth.blocks import Block
from tiltgrid.training.synth.forms.asked import Asked
from tiltgrid.training.synth.forms.catalogue import groups, phrases
from tiltgrid.training.synth.forms.draft import Draft
from tiltgrid.training.synth.forms.grids import grid
from tiltgrid.training.synth.forms.questions import worded
from tiltgrid.training.synth.forms.tables import TOTAL
from tiltgrid.training.synth.text import tagged


def summary(draft: Draft, width: float) -> Block:
    dice, values, cased = draft.dice, draft.values, draft.style.cased
    measures = dice.choice(list(groups("summaries").values()))
    columns = [one for one in measures if dice.chance(0.75) and draft.free(one)]
    if len(columns) < 2 or not draft.claim(TOTAL):
        return Block()
    for column in columns:
        draft.claim(column)
    draft.lacking += [one for one in measures if one not in columns]
    corner, labels = _labels(draft)
    sizes = [[values.size(column) for column in columns] for _ in labels]
    sizes.append([sum(column, Decimal(0)) for column in zip(*sizes, strict=True)])
    captions = [draft.caption(column) for column in columns]
    rows = [[tagged(cased(words)) for words in (corner, *(caption for caption, _ in captions))]]
    for index, (label, said) in enumerate([*labels, (draft.say("total"), "")]):
        row = [tagged(cased(label))]
        for column, (_, shown), size in zip(columns, captions, sizes[index], strict=True):
            tag = f"{column.key}_{index}"
            row.append(values.figure(column, size, tag, row=index))
            if dice.chance(0.6 / len(labels) if said else 0.75):
                name = (
                    shown
                    if shown in column.names and dice.chance(0.5)
                    else dice.favour(column.names)
                )
                asked = worded(dice, "ask_cell" if said else "ask_total", n=name, row=said)
                if not said and dice.chance(0.35):
                    # With no row named, the whole is meant.
                    asked = draft.asking(column, shown).question
                draft.asked.append(Asked(name=tag, type=column.type, question=asked))
        rows.append(row)
    if dice.chance(0.3):
        rows = [list(column) for column in zip(*rows, strict=True)]
    figures = [False] + [True] * (len(rows[0]) - 1)
    return grid(draft, rows, figures, width * dice.one(1, 0.7)).aligned(width, dice.one(0, 0, 1))


def _labels(draft: Draft) -> tuple[str, list[tuple[str, str]]]:
    """The caption over the rows' captions, and each as printed and as asked."""
    dice, count = draft.dice, draft.dice.randint(1, 5)
    if dice.chance(0.5):
        corner, *labels = dice.choice(phrases("en")["row_sets"]).split(",")
        return corner, [(label, label) for label in labels[: max(count, 2)]]
    form, first = (
        dice.one("MMM y", "MMMM y", "MMMM", "MMM-yy", "MM/y"),
        draft.values.today.replace(day=10),
    )
    days = [first + timedelta(30 * step) for step in range(count)]
    return draft.say("month"), [
        (format_date(day, form, draft.language), format_date(day, "MMMM", "en")) for day in days
    ]
