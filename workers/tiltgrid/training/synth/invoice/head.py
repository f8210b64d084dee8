"""Everything above the item table."""

from tiltgrid.training.synth.blocks import CENTRE, LEFT, RIGHT, Block, overlay, paragraph, stack
from tiltgrid.training.synth.content.wording import Wording
from tiltgrid.training.synth.invoice.account import account_summary
from tiltgrid.training.synth.invoice.addresses import Addresses, contacts
from tiltgrid.training.synth.invoice.facts import head_facts
from tiltgrid.training.synth.invoice.look import Look
from tiltgrid.training.synth.text import Text, join

Plan = list[list[list[str]]]


class Head:
    """Follows a plan from the phrasebook: `/` parts rows, spaces columns, and `+` stacks parts.

    Rows after `//` go below the sums.
    """

    def __init__(self, wording: Wording, look: Look) -> None:
        self.wording, self.look, self.dice = wording, look, wording.dice
        self.addresses = Addresses(wording, look)
        self.plan, self.foot_plan = self._plans()
        self.parts = [part for row in self.plan + self.foot_plan for cell in row for part in cell]
        self.title = self._title()
        facts = head_facts(
            wording,
            number=self.dice.chance(0.2 if self.title.prints("invoice_number") else 0.97),
            date=not self.title.prints("issue_date") and "dateline" not in self.parts,
        )
        holders = self.parts.count("facts") + self.parts.count("strip")
        size = -(-len(facts) // holders)
        self.facts = [facts[index * size : (index + 1) * size] for index in range(holders)]
        self.flush = self.dice.weighted({"text": 4, "block": 3, "column": 4})

    @property
    def names_seller(self) -> bool:
        """Whether the seller's address is given, so that the footer need not."""
        return not {"seller", "from", "address", "letterhead"}.isdisjoint(self.parts)

    def blocks(self) -> list[Block]:
        wording, look = self.wording, self.look
        rows = [*(self._row(row) for row in self.plan), account_summary(wording, look)]
        if wording.bill.form == "invoice" and self.dice.chance(0.06):
            rows.append(paragraph(wording.say("due_banner"), look.strong.times(1.4), look.width))
        if wording.bill.form != "invoice" or wording.book.share("intro_share"):
            intro = wording.say(f"intro_{wording.bill.form}")
            greeting = wording.say("greeting") if self.dice.chance(0.5) else Text()
            rows.append(paragraph(join("\n", [greeting, intro]), look.font, look.width))
        if self.dice.chance(0.07):
            rows.append(paragraph(look.caption(wording.say("items_head")), look.strong.times(1.2)))
        return [row for row in rows if row]

    def foot_blocks(self) -> list[Block]:
        return [self._row(row) for row in self.foot_plan]

    def _plans(self) -> tuple[Plan, Plan]:
        dice, book = self.dice, self.wording.book
        key = "letter_plans" if book.share("letter_share") else "plans"
        key = "stamp_plans" if book.share("stamp_share") else key
        plan, foot = (
            [[cell.split("+") for cell in row.split()] for row in half.split("/") if row]
            for half in dice.choice(book.entries[key]).partition("//")[::2]
        )
        for row in plan:
            if dice.chance(0.17):
                row.reverse()
        if len(plan) > 1 and dice.chance(0.1):
            index = dice.randrange(len(plan) - 1)
            plan[index], plan[index + 1] = plan[index + 1], plan[index]
        return plan, foot

    def _title(self) -> Text:
        wording, dice = self.wording, self.dice
        if "stamp" in self.parts:
            return wording.say("stamp", title=wording.value("title").upper())
        if wording.bill.form == "invoice" and dice.chance(0.05):
            return Text()
        title = wording.value("title")
        title = title.upper() if dice.chance(0.45) else title
        if dice.chance(0.06):
            return title + dice.one(" ", "\n", " - ") + wording.say("copy_mark")
        if dice.chance(0.52):
            return title
        return wording.say("headline" if dice.chance(0.65) else "subhead", title=title)

    def _row(self, row: list[list[str]]) -> Block:
        look, placed = self.look, []
        column = look.width / len(row)
        for index, cell in enumerate(row):
            width = column - (look.font.size if len(row) > 1 else 0)
            x, place, align = index * column, LEFT, LEFT
            if len(row) == 1 and cell[0] in ("title", "logo", "letterhead", "seller"):
                place = align = self.dice.one(LEFT, LEFT, CENTRE, CENTRE, RIGHT)
            elif 0 < index == len(row) - 1 and (self.flush != "column" or "logo" in cell):
                x, place = look.width - width, RIGHT
                align = RIGHT if self.flush == "text" or "title" in cell else LEFT
            parts = [self._part(part, width, align).within(width) for part in cell]
            block = stack(parts, look.gap * 0.5, align).aligned(width, place)
            lowered = self.dice.uniform(0, 22) if block and self.dice.chance(0.15) else 0
            placed.append((x, lowered, block))
        return overlay(placed)

    def _part(self, part: str, width: float, align: float) -> Block:
        wording, look, addresses, dice = self.wording, self.look, self.addresses, self.dice
        match part:
            case "logo":
                # Where the name is printed elsewhere, the logo is often a picture without words.
                wordless = "address" not in self.parts and dice.chance(0.35)
                if wordless and self.names_seller and dice.chance(0.4):
                    words = wording.say(dice.one("platform", "logo_stand_in", "logo_scraps"))
                    return paragraph(words, look.strong.times(dice.uniform(1.3, 2.6)))
                return Block(1, dice.uniform(15, 50)) if wordless else addresses.logo(width, align)
            case "seller" | "from" | "address":
                captioned = part == "from" and dice.chance(0.85)
                return addresses.seller(width, align, captioned=captioned, named=part != "address")
            case "to":
                return addresses.buyer(width, align, captioned=dice.chance(0.9))
            case "named":
                return paragraph(wording.say("buyer_line"), look.font, width)
            case "buyer":
                return addresses.buyer(width, LEFT, captioned=False)
            case "window":
                sender = paragraph(
                    addresses.sender_line(), dice.one(look.small.times(0.9), look.small, look.font)
                ).within(width)
                buyer = addresses.buyer(width, LEFT, captioned=False)
                gap = look.font.size * dice.one(0, 0, 0.3, 1, 1)
                return stack([sender.inked(dice.one("rule", None)), buyer], gap)
            case "ship":
                wanted = dice.chance(0.8 if wording.bill.trade == "goods" else 0.25)
                return addresses.delivery(width, align) if wanted else Block()
            case "letterhead":
                reach = look.lines(contacts(wording, dice.one(0, 2, 2)), look.separator)
                return paragraph(
                    join("\n", [addresses.sender_line(), reach]), look.small, width, align
                )
            case "title":
                first, *rest = self.title.split("\n")
                size = dice.uniform(1.1, 1.9 if len(first) > 16 else 3)
                lines = [paragraph(first, look.strong.times(size)._replace(leading=1.2))]
                return stack(
                    [*lines, paragraph(join("\n", rest), look.font, width, align)], 2, align
                )
            case "stamp":
                number = look.lines(wording.tax_numbers(wording.bill.seller, "seller"))
                text = join("\n", dice.one([number, self.title], [self.title, number]))
                return (
                    paragraph(text, look.strong.times(1.3), width, CENTRE)
                    .padded(12, 8)
                    .inked("frame")
                )
            case "dateline":
                return paragraph(wording.say("dateline"), look.font).aligned(
                    width, dice.one(1, 1, 0)
                )
            case "facts":
                return look.listing(self.facts.pop(0), width, align)
            case "strip":
                return look.strip(self.facts.pop(0), width)
            case "extras":
                return look.strip(wording.pairs("other_facts", 2), width)
            case "_":
                return Block()
        raise ValueError(f"a plan names the unknown part {part!r}")
