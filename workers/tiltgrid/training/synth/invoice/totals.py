"""The sums below the item table."""

from decimal import Decimal

from tiltgrid.training.synth.blocks import LEFT, RIGHT, Block, paragraph, spaced, stack, table
from tiltgrid.training.synth.content.items import ZERO, cents
from tiltgrid.training.synth.content.taxes import tax_pairs, tax_table
from tiltgrid.training.synth.content.wording import Pair, Wording
from tiltgrid.training.synth.invoice.item_table import ItemTable
from tiltgrid.training.synth.invoice.look import Look
from tiltgrid.training.synth.text import Text


class Totals:
    def __init__(self, wording: Wording, look: Look, items: ItemTable) -> None:
        self.items = items
        self.wording, self.look, self.dice = wording, look, wording.dice
        self.sums = wording.bill.sums
        share = 0.5 if len(self.sums.taxes) > 1 or wording.bill.trade == "hotel" else 0.17
        self.tabled = bool(self.sums.taxes) and self.dice.chance(share)
        self.taxes_first = self.dice.chance(0.35)
        self.code_in_caption = not look.symbol_in_sums and self.dice.chance(0.55)

    def blocks(self, aside: Block) -> tuple[list[Block], bool]:
        """The blocks, and whether `aside` found room to the left of the sums."""
        look, dice = self.look, self.dice
        before, (total, *after) = self._before_total(), self._from_total()
        pairs = [*before, total, *after]
        taxes = self._tax_table() if self.tabled else Block()
        if look.boxed:
            for _ in range(dice.randint(1, 5)):
                unused = dice.one(Text(), self.wording.money(ZERO, symbol=False))
                pairs.insert(dice.randrange(len(pairs)), (self.wording.say("any_caption"), unused))
            return [look.cells(pairs, dice.one(LEFT, RIGHT, RIGHT)), taxes], False
        form = dice.weighted(
            {"right": 30, "rows": 13, "wide": 2, "left": 2, "strip": 3, "inline": 3}
        )
        if form == "rows":
            return [self.items.sums(pairs), taxes.aligned(look.width, dice.one(LEFT, RIGHT))], False
        if form == "strip" and len(pairs) > 2:
            sums = look.strip(pairs, look.width).aligned(look.width, RIGHT)
        elif form == "inline":
            align = dice.one(LEFT, RIGHT)
            sums = paragraph(look.lines(pairs), look.font, align=align).aligned(look.width, align)
        elif form in ("wide", "left"):
            sums = self._listed(pairs, len(before), look.width * (form == "wide")).within(
                look.width
            )
        else:
            sums = self._listed(pairs, len(before), look.width * dice.uniform(0.15, 0.45))
            left = taxes or aside
            if left and left.width + sums.width < look.width * 1.05 and dice.chance(0.5):
                return [spaced([left, sums], look.width, 14)], left is aside
            sums = sums.aligned(look.width, RIGHT)
        taxes = taxes.aligned(look.width, dice.one(LEFT, RIGHT))
        return dice.shuffled([sums, taxes]), False

    def _pair(self, key: str, amount: Decimal, *names: str) -> Pair:
        caption = self.wording.caption(key)
        if self.code_in_caption and (key in ("total", "amount_due") or self.dice.chance(0.2)):
            caption += " " + self.wording.say("currency_note")
        symbol = self.look.symbol_in_sums or (key == "total" and not self.code_in_caption)
        return caption, self.wording.money(amount, *names, symbol=symbol)

    def _before_total(self) -> list[Pair]:
        sums, dice, wording = self.sums, self.dice, self.wording
        changes = []
        if sums.discount:
            caption, value = self._pair(
                "discount_total", sums.discount * dice.one(-1, -1, 1), "discount_total"
            )
            share = sums.discount * 100 / sums.subtotal
            if abs(share - round(share)) < 0.02 and dice.chance(0.6):
                caption += wording.fill(
                    dice.one(" {n}", " ({n})"), n=wording.notation.rate(round(share, 0))
                )
            changes.append((caption, value))
        if sums.shipping or dice.chance(0.04):
            changes.append(self._pair("shipping_total", sums.shipping, "shipping_total"))
        changed, pairs = bool(sums.discount or sums.shipping), []
        if changed or (sums.inclusive and dice.chance(0.25)):
            pairs = [self._pair("subtotal", sums.subtotal), *changes]
            if not sums.inclusive and sums.taxes and dice.chance(0.55):
                pairs.append(self._pair("net_total", sums.net, "net_total"))
        elif sums.inclusive:
            pairs = [self._pair("net_total", sums.net, "net_total")] * (
                self.taxes_first and bool(sums.taxes)
            )
        elif dice.chance(0.93 if sums.taxes else 0.5):
            keys = ["subtotal", "net_total"][: 1 + bool(sums.taxes)]
            keys = keys if dice.chance(0.07) else [keys[-wording.book.share("net_caption_share")]]
            pairs = [*(self._pair(key, sums.net, "net_total") for key in keys), *changes]
        if not changed and pairs and dice.chance(0.04):
            pairs.append(self._pair("discount_total", sums.discount, "discount_total"))
        if not sums.inclusive or self.taxes_first:
            pairs += self._taxes()
            if sums.shipping and len(changes) == 1 and len(pairs) == 3 and dice.chance(0.4):
                pairs[1], pairs[2] = pairs[2], pairs[1]
        if sums.rounding:
            pairs.append(self._pair("rounding", sums.rounding, "rounding"))
        return pairs

    def _taxes(self) -> list[Pair]:
        if not self.tabled or self.dice.chance(0.25):
            return tax_pairs(self.wording, symbol=self.look.symbol_in_sums)
        return [self._pair("tax_sum", self.sums.tax, "tax_total")] * self.dice.chance(0.75)

    def _from_total(self) -> list[Pair]:
        sums, dice, bill = self.sums, self.dice, self.wording.bill
        invoice = bill.form == "invoice"
        if invoice and bill.due == sums.total and dice.chance(0.2):
            pairs = [self._pair("amount_due", sums.total, "total", "amount_due")]
        else:
            key = (
                "total"
                if bill.type in ("invoice", "receipt")
                else dice.one("sum", f"total_{bill.type}")
            )
            pairs = [self._pair(key, sums.total, "total")]
        if sums.inclusive and sums.taxes and not self.tabled and not self.taxes_first:
            net = [self._pair("net_total", sums.net, "net_total")] * dice.chance(0.55)
            pairs += dice.one(net + self._taxes(), self._taxes() + net)
        if bill.form == "confirmation":
            pairs += [self._pair("prepaid", sums.total, "prepaid")] * dice.chance(0.6)
        if pairs[0][1].prints("amount_due") or not invoice:
            return pairs
        if bill.withheld:
            pairs.append(self._pair("withheld", -bill.withheld, "withheld_tax"))
            pairs.append(self._pair("amount_due", bill.due, "amount_due"))
        elif bill.prepaid:
            pairs.append(self._pair("prepaid", bill.prepaid * dice.one(1, -1), "prepaid"))
            pairs.append(self._pair("balance", bill.due, "amount_due"))
        elif dice.chance(0.04):
            prior = cents(sums.total * dice.randint(20, 150) / 100)
            pairs += [self._pair("prior_balance", prior), self._pair("balance", sums.total + prior)]
        elif dice.chance(0.17):
            pairs += [self._pair("prepaid", bill.prepaid, "prepaid")] * dice.chance(0.45)
            pairs.append(self._pair("balance", sums.total, "amount_due", "total"))
        return pairs

    def _listed(self, pairs: list[Pair], total: int, width: float) -> Block:
        look, dice = self.look, self.dice
        large = look.strong.times(dice.one(1, 1, 1.15, 1.4))
        rows = []
        for index, (caption, value) in enumerate(pairs):
            font = large if index == total else look.font
            rows.append([paragraph(look.caption(caption), font), paragraph(value, font)])
        aligns = (dice.one(LEFT, RIGHT), RIGHT)
        padding = look.font.size * dice.one(0, 0.15, 0.3, 0.5)
        lines = table(rows, aligns, look.font.size * dice.uniform(1, 4), width - 8)
        return stack(
            line.padded(4, padding).inked(look.ink if index == total else None)
            for index, line in enumerate(lines)
        )

    def _tax_table(self) -> Block:
        look = self.look
        head, *body = tax_table(self.wording, symbol=look.symbol_in_rows)
        if self.dice.chance(0.12):
            # A column for each rate, and the captions down the side.
            turned = [list(column) for column in zip(head, *body, strict=True)]
            cells = [[paragraph(text, look.font) for text in row] for row in turned]
            return stack(table(cells, [LEFT] + [RIGHT] * len(body), look.font.size * 2), 2)
        font = self.dice.one(look.font, look.small)
        rows = [[paragraph(look.caption(text, colon=False), font.bold()) for text in head]]
        rows += [[paragraph(text, font) for text in row] for row in body]
        aligns = [self.dice.one(LEFT, RIGHT)] + [RIGHT] * (len(head) - 1)
        first, *rest = table(rows, aligns, font.size * self.dice.uniform(1, 4))
        return stack([first.inked(look.ink), *rest], 2)
