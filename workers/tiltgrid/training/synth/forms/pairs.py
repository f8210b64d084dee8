"""The ways that forms set captions and values."""

from collections.abc import Callable, Sequence
from statistics import median_high

from tiltgrid.training.synth.blocks import (
    CENTRE,
    LEFT,
    RIGHT,
    Block,
    beside,
    overlay,
    paragraph,
    stack,
    table_row,
)
from tiltgrid.training.synth.forms.draft import Draft, Entry
from tiltgrid.training.synth.text import join, tagged


def pairs(draft: Draft, entries: Sequence[Entry], width: float) -> Block:
    """In a layout that suits the width."""
    if not entries:
        return Block()
    layouts: dict[Callable[[Draft, Sequence[Entry], float], Block], float]
    layouts = {_columns: 10, _grid: 6, _ruled: 2, _run_on: 1}
    return draft.dice.weighted(layouts)(draft, entries, width).within(width)


def listed(draft: Draft, entries: Sequence[Entry], width: float, manner: str = "") -> Block:
    """One below the other, each caption to the left of its value."""
    dice, style = draft.dice, draft.style
    manner = manner or _manner(draft)
    captions = [style.caption(entry.caption, width * 0.55) for entry in entries]
    widest, gap = (
        max((c.width for c in captions), default=0),
        style.font.size * dice.uniform(0.4, 1.6),
    )
    rows = []
    for caption, entry in zip(captions, entries, strict=True):
        used = caption.width if manner == "tight" else widest
        value = style.value(entry.value, width - used - gap).within(width - used - gap)
        x = width - value.width if manner in ("far", "dots") else used + gap
        placed = [(widest - caption.width if manner == "flush" else 0, 0.0, caption), (x, 0, value)]
        if manner == "dots":
            dots = "." * int((x - caption.width - gap) / style.font.width("."))
            placed.append((caption.width + gap / 2, 0, paragraph(tagged(dots), style.font)))
        if manner == "lined":
            placed.append((x, 0, Block(width - x, value.height).inked("rule")))
        rows.append(overlay(placed))
    wrapped = any(len(caption.runs) > 1 for caption in captions)
    return stack(rows, style.font.size * 0.5 * wrapped)


def _manner(draft: Draft) -> str:
    return draft.dice.weighted({"near": 8, "tight": 4, "flush": 3, "far": 2, "dots": 1, "lined": 2})


def _across(draft: Draft, width: float, least: float, most: int) -> int:
    fits = max(1, min(most, int(width / (draft.style.font.size * least))))
    return draft.dice.randint((fits + 1) // 2, fits)


def _columns(draft: Draft, entries: Sequence[Entry], width: float) -> Block:
    # Columns so narrow that most lines wrap would leave nobody sure what belongs together.
    usual = median_high(len(entry.caption) + len(entry.value) for entry in entries)
    least = max(16, draft.style.font.width("n") / draft.style.font.size * (usual + 9))
    count, manner = _across(draft, width, least, 4), _manner(draft)
    gap, deep = draft.style.font.size * draft.dice.uniform(1.2, 3), -(-len(entries) // count)
    each = (width - gap * (count - 1)) / count
    parts = [entries[start : start + deep] for start in range(0, len(entries), deep)]
    return beside([listed(draft, part, each, manner).aligned(each, LEFT) for part in parts], gap)


def _grid(draft: Draft, entries: Sequence[Entry], width: float) -> Block:
    """Captions above their values."""
    dice, style = draft.dice, draft.style
    count = max(_across(draft, width, 9, 6), min(2, int(width / 120)))
    framed, shaded = dice.chance(0.65), dice.chance(0.3)
    font = dice.one(style.small, style.caption_font, style.small.bold())
    align, colon, pad = dice.one(LEFT, LEFT, LEFT, CENTRE), style.colon * dice.chance(0.3), 3
    rows = []
    for start in range(0, len(entries), count):
        row = entries[start : start + count]
        shares = [min(max(len(e.caption), len(e.value), 10), 32) for e in row]
        if not framed:
            shares = [1] * count
        widths = [width * share / sum(shares) - 2 * pad for share in shares]
        heads = [
            paragraph(tagged(style.cased(e.caption) + colon), font, w).aligned(w, align)
            for e, w in zip(row, widths, strict=False)
        ]
        tall, cells = max(head.height for head in heads), []
        for head, entry, w in zip(heads, row, widths, strict=False):
            top = overlay([(pad, 1, head)], w + 2 * pad, tall + 2).inked(
                "shade" if shaded else None
            )
            cells.append(stack([top, style.value(entry.value, w).aligned(w, align).padded(pad, 1)]))
        height = max(cell.height for cell in cells)
        boxes = [overlay([(0, 0, cell)], 0, height) for cell in cells]
        rows.append(beside([box.inked("frame" if framed else None) for box in boxes]))
    return stack(rows, 0 if framed else style.font.size * 0.6)


def _ruled(draft: Draft, entries: Sequence[Entry], width: float) -> Block:
    """A table whose cells are captions and values in turn."""
    style, count = draft.style, _across(draft, width, 22, 3)
    share = draft.dice.uniform(0.35, 0.5)
    widths = [width / count * part for part in (share, 1 - share)] * count
    rows = []
    for start in range(0, len(entries), count):
        cells = []
        for caption, value in entries[start : start + count]:
            cells += [style.caption(caption, widths[0] - 6), style.value(value, widths[1] - 6)]
        height = max(cell.height for cell in cells) + 3
        boxes = [
            overlay([(3, 1.5, cell.within(w - 6))], w, height).inked("frame")
            for cell, w in zip(cells, widths, strict=False)
        ]
        rows.append(beside(boxes))
    return stack(rows)


def _run_on(draft: Draft, entries: Sequence[Entry], width: float) -> Block:
    style = draft.style
    parts = [f"{style.cased(caption)}: " + value for caption, value in entries]
    between, count = draft.dice.one("    ", " | ", "; ", "      "), draft.dice.randint(2, 4)
    rows = [join(between, parts[start : start + count]) for start in range(0, len(parts), count)]
    return paragraph(join("\n", rows), style.font, width)


def signatures(draft: Draft, entries: Sequence[Entry], width: float) -> Block:
    """Each value on a line, with its caption below."""
    style, each = draft.style, width / max(len(entries), 2) - 20
    align = draft.dice.one(LEFT, LEFT, CENTRE)
    cells = [
        stack(
            [
                style.value(value, each).aligned(each, align).inked("rule"),
                paragraph(tagged(style.cased(caption)), style.small, each).aligned(each, align),
            ],
            1,
        )
        for caption, value in entries
    ]
    return table_row(cells, [each] * len(cells), [RIGHT] * len(cells), 20).padded(0, 6)
