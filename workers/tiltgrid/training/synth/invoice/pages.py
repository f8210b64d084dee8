"""An invoice's parts, flowed over its pages."""

from tiltgrid.training.synth.blocks import CENTRE, LEFT, RIGHT, Block, overlay, paragraph, stack
from tiltgrid.training.synth.content.items import ZERO
from tiltgrid.training.synth.content.wording import Wording
from tiltgrid.training.synth.invoice.boxed import boxed_head
from tiltgrid.training.synth.invoice.foot import footer, notes, payment_block, payment_slip
from tiltgrid.training.synth.invoice.head import Head
from tiltgrid.training.synth.invoice.item_table import ItemTable
from tiltgrid.training.synth.invoice.look import Look
from tiltgrid.training.synth.invoice.totals import Totals
from tiltgrid.training.synth.text import tagged


class _Flow:
    """Blocks placed one below the other, and a new page where they run out of room."""

    def __init__(self, top: float, bottom: float, running_head: Block) -> None:
        self.top, self.bottom, self.running_head = top, bottom, running_head
        self.pages: list[list[tuple[float, float, Block]]] = [[]]
        self.y = top

    def fits(self, height: float) -> bool:
        return self.y + height <= self.bottom

    def add(self, block: Block, gap: float = 0) -> None:
        if not block:
            return
        if not self.fits(block.height):
            self.turn()
        self.pages[-1].append((0, self.y, block))
        self.y += block.height + gap

    def turn(self) -> None:
        self.pages.append([(0, self.top, self.running_head)])
        self.y = self.top + self.running_head.height + 24


def invoice_pages(wording: Wording) -> list[Block]:
    dice, bill = wording.dice, wording.bill
    look = Look(wording)
    head, table = Head(wording, look), ItemTable(wording, look)
    footed = wording.book.share("footer_share") or (not head.names_seller and dice.chance(0.7))
    footed = footed and not look.boxed
    banked = dice.chance(0.9 if bill.seller.iban else 0.3) and bill.form not in (
        "delivery_note",
        "confirmation",
    )
    bank_in_footer = banked and footed and dice.chance(0.65)
    small_print = Block()
    if footed:
        needed = not head.names_seller and dice.chance(0.9)
        small_print = footer(wording, look, address=needed, bank=bank_in_footer)
    above, rows = boxed_head(wording, look) if look.boxed else head.blocks(), table.rows()
    below = _below_table(wording, look, table, bank=banked and not bank_in_footer)
    below += [] if look.boxed else head.foot_blocks()
    if not (look.boxed or footed or head.names_seller) and dice.chance(0.6):
        below.append(paragraph(wording.say("seller_sentence"), look.font, look.width))
    if bill.form == "invoice" and bill.due and wording.book.share("slip_share"):
        below.append(payment_slip(wording, look))

    top, height = dice.uniform(20, 65), look.paper[1]
    footer_y = height - dice.uniform(28, 55) - small_print.height
    running = paragraph(wording.say("running_head"), look.font, look.width)
    flow = _Flow(top, footer_y - 10, running)
    spare = flow.bottom - top - sum(block.height for block in above + rows + below) - 70
    gap = min(look.gap, max(spare / (len(above) + len(below) + 1), 7))
    for block in above:
        flow.add(block, gap * dice.uniform(0.7, 1.3))
    _flow_table(wording, flow, table, rows)
    flow.y += gap * dice.one(0, dice.uniform(0.1, 0.8))
    if dice.chance(0.14):
        # Printed forms keep their sums at the foot, however short the table is.
        flow.y = max(flow.y, flow.bottom - sum(block.height + gap for block in below) - 10)
    for block in below:
        flow.add(block, gap * dice.uniform(0.5, 1))
    if len(flow.pages) == 1 and dice.chance(0.1):
        footer_y = min(footer_y, flow.y + gap)
        if dice.chance(0.5):
            height = min(height, max(footer_y + small_print.height + 45, 420))

    numbering = wording.book["page"] if len(flow.pages) > 1 or dice.chance(0.22) else ""
    align = dice.one(LEFT, CENTRE, RIGHT, RIGHT)
    # A screenshot or a photograph shows more, or less, than the paper.
    border = dice.weighted({0: 30, dice.uniform(20, 280): 1.5, 8 - min(look.margin, 22): 1})
    pages = []
    for number, placed in enumerate(flow.pages, 1):
        folio = wording.fill(numbering, n=tagged(str(number)), count=tagged(str(len(flow.pages))))
        foot = stack([small_print, paragraph(folio, look.small).aligned(look.width, align)], 3)
        body = overlay([*placed, (0, footer_y, foot)])
        pages.append(overlay([(look.margin + border, 0, body)], look.paper[0] + 2 * border, height))
    return pages


def _below_table(wording: Wording, look: Look, table: ItemTable, *, bank: bool) -> list[Block]:
    payment = payment_block(wording, look) if bank else Block()
    if wording.bill.form == "delivery_note":
        return notes(wording, look)
    sums, placed = Totals(wording, look, table).blocks(payment)
    rest = notes(wording, look)
    if not placed:
        rest.insert(wording.dice.randint(0, len(rest)), payment)
    return [block for block in sums + rest if block]


def _flow_table(wording: Wording, flow: _Flow, table: ItemTable, rows: list[Block]) -> None:
    dice, items = wording.dice, wording.bill.items
    early_turn = dice.randint(len(rows) // 2 + 1, len(rows)) if wording.bill.long else None
    carries, repeats = dice.chance(0.5), dice.chance(0.85)
    head = table.head() if dice.chance(0.94) else Block()
    flow.add(head)
    paid_ahead = dice.chance(0.25)
    if paid_ahead:
        flow.add(table.payment_row(items[0].day))
    for index, row in enumerate(rows):
        if index and (index == early_turn or not flow.fits(row.height + 36)):
            carried = table.carried(sum((item.amount for item in items[:index]), ZERO))
            if carries and flow.fits(carried.height):
                flow.add(carried)
            flow.turn()
            flow.add(stack([head] * repeats + [carried] * carries))
        flow.add(row)
    flow.add(table.empty_rows())
    if not paid_ahead:
        flow.add(table.payment_row(wording.bill.issued))
    flow.add(table.note_row())
    flow.add(table.sum_row())
    if early_turn == len(rows):
        flow.turn()
