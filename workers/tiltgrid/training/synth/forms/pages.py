"""Sections, chosen and laid on pages."""

from collections.abc import Callable
from dataclasses import replace

from tiltgrid.training.synth.blocks import (
    LEFT,
    RIGHT,
    Block,
    beside,
    overlay,
    paragraph,
    spaced,
    stack,
)
from tiltgrid.training.synth.forms.composed import relatives
from tiltgrid.training.synth.forms.draft import Draft
from tiltgrid.training.synth.forms.entries import entry, some_entries
from tiltgrid.training.synth.forms.head import head
from tiltgrid.training.synth.forms.pairs import listed, pairs, signatures
from tiltgrid.training.synth.forms.parties import address_blocks
from tiltgrid.training.synth.forms.prose import prose, small_print
from tiltgrid.training.synth.forms.summaries import summary
from tiltgrid.training.synth.forms.tables import item_table
from tiltgrid.training.synth.forms.ticks import tick_boxes
from tiltgrid.training.synth.text import Text, tagged

Section = Callable[[Draft, float], Block]


def lay_out(draft: Draft) -> tuple[Block, ...]:
    dice, width = draft.dice, draft.style.width
    top, running = head(draft)
    shares: dict[Section, float] = {_facts: 6, _halves: 3, address_blocks: 2, item_table: 4}
    shares |= {
        summary: 1.6,
        tick_boxes: 1.6,
        prose: 12 if "legal" in draft.kind.topics else 2.2,
        _sums: 1.2,
    }
    wanted = dice.weighted(
        {dice.uniform(60, 200): 86, dice.uniform(200, 330): 10, dice.uniform(330, 560): 4}
    )
    blocks, words = [top], _words(top)
    for _ in range(24):
        if words >= wanted and len(draft.asked) >= 12:
            break
        section = dice.weighted(shares)
        shares[section] *= 0.5
        if len(blocks) == 1 and dice.chance(0.3):
            section = address_blocks
        blocks.append(section(draft, width))
        words += _words(blocks[-1])
    blocks += [end(draft, width) for end in (_signed, small_print) if dice.chance(0.35)]
    return _paged(draft, [block.within(width) for block in blocks if block], running)


def _words(block: Block) -> int:
    return sum(len(run.text.chars.split()) for run in block.runs)


def _facts(draft: Draft, width: float) -> Block:
    dice = draft.dice
    block = pairs(draft, some_entries(draft, dice.randint(4, 12 if width > 330 else 7)), width)
    if not block or dice.chance(0.65):
        return block
    heading = draft.style.heading(draft.say("heading")).aligned(width, LEFT)
    return stack([heading.inked(dice.one("rule", "shade", None)), block], 3)


def _halves(draft: Draft, width: float) -> Block:
    half = min(width / 2 - 10, 329)
    sections = [draft.dice.one(address_blocks, address_blocks, _facts, tick_boxes), _facts]
    halves = [section(draft, half).aligned(half, LEFT) for section in draft.dice.shuffled(sections)]
    return beside(halves, width - 2 * half)


def _sums(draft: Draft, width: float) -> Block:
    picked = [draft.pick("amount", "price") for _ in range(draft.dice.randint(1, 4))]
    entries = [entry(draft, one, sure=True) for one in (*picked, *relatives(draft)) if one]
    return listed(draft, entries, width * draft.dice.uniform(0.38, 0.55), "far").aligned(
        width, RIGHT
    )


def _signed(draft: Draft, width: float) -> Block:
    picked = [
        draft.pick(form)
        for form in draft.dice.one(["person", "date"], ["person"] * 2, ["person", "person", "date"])
    ]
    entries = [entry(draft, one) for one in picked if one]
    return signatures(draft, entries, width) if entries else Block()


def _paged(draft: Draft, blocks: list[Block], running: Text) -> tuple[Block, ...]:
    style = draft.style
    room, sheets, used = style.paper[1] - 2 * style.margin - 26, [list[Block]()], 0.0
    whole = stack(blocks, style.gap)
    if whole.height < room * 1.3:
        # Set a little smaller, to save a page.
        blocks = [whole]
    for block in blocks:
        block = block.within(block.width * room / block.height)
        if sheets[-1] and used + block.height > room:
            sheets.append([])
            used = 0
        sheets[-1].append(block)
        used += block.height + style.gap
    pages, numbering = [], draft.say("page")
    for number, sheet in enumerate(sheets, 1):
        folio = paragraph(tagged(numbering.format(number, len(sheets))), style.small)
        placed = [(style.margin, style.margin + 22 * (number > 1), stack(sheet, style.gap))]
        if number > 1:
            line = spaced([paragraph(_reprinted(running), style.small), folio], style.width, 10)
            placed.append((style.margin, style.margin, line))
        elif len(sheets) > 1 or draft.dice.chance(0.4):
            y = style.paper[1] - style.margin - folio.height
            placed.append((style.margin, y, folio.aligned(style.width, draft.dice.one(0, 0.5, 1))))
        pages.append(overlay(placed, *style.paper))
    return tuple(pages)


def _reprinted(text: Text) -> Text:
    """Each printing has tags of its own."""
    fresh = {tag: replace(tag) for tags in text.tags for tag in tags}
    return Text(text.chars, tuple(tuple(fresh[tag] for tag in tags) for tags in text.tags))
