"""From a seed to a document."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, count

from tiltgrid.document.page import Box, Page, Word
from tiltgrid.reading.lines import group_lines
from tiltgrid.training.marked import Mark, MarkedDocument
from tiltgrid.training.synth.blocks import Block
from tiltgrid.training.synth.content.bill import make_bill
from tiltgrid.training.synth.content.phrasebook import choose_phrasebook
from tiltgrid.training.synth.content.wording import Wording
from tiltgrid.training.synth.dice import Dice
from tiltgrid.training.synth.invoice.pages import invoice_pages
from tiltgrid.training.synth.noise import Scanner
from tiltgrid.training.synth.receipt.slip import receipt_pages
from tiltgrid.training.synth.record import make_record
from tiltgrid.training.synth.sheet import SetWord, Sheets, phrases
from tiltgrid.training.synth.text import Tag, Text


def compose(seed: int) -> Sheets:
    book = choose_phrasebook(Dice(seed))
    bill = make_bill(book)
    lay_out = receipt_pages if bill.form == "receipt" else invoice_pages
    pages = tuple(lay_out(Wording(book, bill)))
    return Sheets(bill=bill, language=book.language, country=book.country[:2], pages=pages)


def generate(seed: int) -> MarkedDocument:
    """The document of a seed as the reader would give it, with no rendering."""
    sheets, dice = compose(seed), Dice(f"scan {seed}")
    scanned = dice.chance(0.85 if sheets.bill.form == "receipt" else 0.23)
    return mark(sheets, Scanner(dice) if scanned else None)


def mark(sheets: Sheets, scanner: Scanner | None = None) -> MarkedDocument:
    pages, marks = marked_pages(sheets.pages, scanner)
    return MarkedDocument(pages=pages, marks=marks, record=make_record(sheets))


def marked_pages(
    sheets: Sequence[Block], scanner: Scanner | None
) -> tuple[tuple[Page, ...], tuple[tuple[Mark, ...], ...]]:
    pages, marks = [], []
    printings: dict[Tag, int] = defaultdict(count().__next__)
    for number, sheet in enumerate(sheets, 1):
        words = scanner.read(sheet) if scanner else chain.from_iterable(phrases(sheet))
        texts = {Word(w.text.chars, _box(w, sheet), w.confidence): w.text for w in words}
        page = Page(number=number, aspect=sheet.width / sheet.height, lines=group_lines(texts))
        pages.append(page)
        found = (_marks(index, texts[word], printings) for index, word in enumerate(page.words))
        marks.append(tuple(chain.from_iterable(found)))
    return tuple(pages), tuple(marks)


def _box(word: SetWord, sheet: Block) -> Box:
    width, height = sheet.width, sheet.height
    return Box(
        max(word.x0 / width, 0),
        max(word.y0 / height, 0),
        min(word.x1 / width, 1),
        min(word.y1 / height, 1),
    )


def _marks(index: int, text: Text, printings: Mapping[Tag, int]) -> Iterator[Mark]:
    """A mark for each unbroken stretch of a tag: `-$5.00` has its sign apart from its digits."""
    starts: dict[Tag, int] = {}
    previous: tuple[Tag, ...] = ()
    for offset, tags in enumerate((*text.tags, ())):
        if tags != previous:
            for tag in previous:
                if tag not in tags:
                    yield Mark(index, starts.pop(tag), offset, tag.name, tag.row, printings[tag])
            for tag in tags:
                starts.setdefault(tag, offset)
            previous = tags
