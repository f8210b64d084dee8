"""Tables of like rows, asked by the column and by the cell."""

from decimal import Decimal

from tiltgrid.training.synth.blocks import Block
from tiltgrid.training.synth.forms.asked import Asked
from tiltgrid.training.synth.forms.catalogue import Concept, groups
from tiltgrid.training.synth.forms.composed import made_up
from tiltgrid.training.synth.forms.draft import Draft
from tiltgrid.training.synth.forms.grids import grid
from tiltgrid.training.synth.forms.questions import question, worded
from tiltgrid.training.synth.text import Text, tagged

FIGURES = ("amount", "number")
TOTAL = Concept("amount", (), ("Total Amount", "Total"))


def item_table(draft: Draft, width: float) -> Block:
    dice, tables = draft.dice, groups("columns")
    noun = dice.choice(draft.kind.tables)
    if not draft.claim(Concept("text", (), ("a table of rows",))):
        return Block()
    key, *rest = tables[noun]
    keep, spare = dice.uniform(0.45, 0.95), dice.choice(tables["spare"])
    columns = [key, *(c for c in (*rest, spare) if dice.chance(keep) and draft.claim(c))][:9]
    if len(columns) < 2:
        return Block()
    while len(columns) < 11 and dice.chance(0.45):
        made = made_up(draft, "count", "code", "date", "price", "percent")
        if draft.claim(made):
            columns.insert(dice.randint(1, len(columns)), made)
    if dice.chance(0.3):
        columns = sorted(dice.shuffled(columns), key=lambda column: column.type == "amount")
    draft.reserve(key.terms)
    count = dice.one(1, 2, 3, 3, 4, 4, 5, 6, 8, 11)
    keys = [draft.values.draw(key, f"{noun}.{key.key}", row=row) for row in range(count)]
    totalled = dice.chance(0.5) and columns[0].type not in FIGURES and draft.claim(TOTAL)
    printed = [_column(draft, noun, c, keys, is_key=c is key, totalled=totalled) for c in columns]
    if totalled and any(column[-1] for column in printed):
        printed[0][-1] = tagged(draft.style.cased(draft.say("total")))
    for column in rest:
        if column not in columns and draft.free(column) and dice.chance(0.12):
            draft.claim(column)
            draft.blank.append(_whole(draft, noun, column, None))
    rows = [row for row in zip(*printed, strict=True) if any(row)]
    return grid(draft, rows, [column.type in FIGURES for column in columns], width)


def _column(
    draft: Draft, noun: str, column: Concept, keys: list[Text], *, is_key: bool, totalled: bool
) -> list[Text]:
    """From its caption down to its total, which may be empty."""
    dice, values = draft.dice, draft.values
    caption, name = draft.caption(column)
    if dice.chance(0.55):
        draft.asked.append(_whole(draft, noun, column, name))
    top = tagged(draft.style.cased(caption))
    if is_key:
        return [top, *keys, Text()]
    spelt, sought = [key.chars for key in keys], dice.randrange(len(keys))
    gaps, cells, total = dice.one(0, 0, 0, 0.3), [], Decimal(0)
    for row in range(len(keys)):
        names, empty = [f"{noun}.{column.key}"], dice.chance(gaps)
        if row == sought and spelt.count(spelt[row]) == 1 and dice.chance(0.3):
            names.append(f"{noun}_{column.key}_{row}")
            asked = worded(dice, "ask_cell", n=dice.favour(column.names), row=spelt[row])
            draft.asked.append(Asked(name=names[1], type=column.type, question=asked))
        if empty:
            cells.append(Text())
        elif column.type in FIGURES:
            total += (size := values.size(column))
            cells.append(values.figure(column, size, *names, row=row))
        else:
            cells.append(values.draw(column, *names, row=row))
    if not (totalled and total and column.form in ("amount", "count")):
        return [top, *cells, Text()]
    summed = f"{noun}_{column.key}_total"
    asked = worded(dice, "ask_total", n=dice.favour(column.names).removeprefix("total "))
    draft.asked.append(Asked(name=summed, type=column.type, question=asked))
    return [top, *cells, values.figure(column, total, summed, row=len(keys))]


def _whole(draft: Draft, noun: str, column: Concept, name: str | None) -> Asked:
    dice = draft.dice
    asked = worded(dice, "ask_column", n=dice.favour(column.names), row=noun)
    if dice.chance(0.45):
        asked = question(dice, column, name)
    return Asked(name=f"{noun}.{column.key}", type=column.type, question=asked, is_column=True)
