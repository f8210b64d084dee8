"""The blocks that name the seller, the buyer and the place of delivery."""

from tiltgrid.training.synth.blocks import LEFT, Block, beside, paragraph, stack
from tiltgrid.training.synth.content.parties import make_address
from tiltgrid.training.synth.content.sign import sign_lines
from tiltgrid.training.synth.content.wording import Pair, Wording
from tiltgrid.training.synth.invoice.look import Look
from tiltgrid.training.synth.text import Text, join, tagged


class Addresses:
    """The blocks of one bill share a form, so that only captions and places tell them apart."""

    def __init__(self, wording: Wording, look: Look) -> None:
        self.wording, self.look, dice = wording, look, wording.dice
        self.dice = dice
        self.form = dice.weighted({"plain": 22, "hanging": 2, "listed": 2})
        self.joint = dice.weighted({"\n": 8, ", ": 2})
        self.name_font = dice.one(look.font, look.strong, look.strong.times(1.15))
        self.caption_font = dice.one(look.strong, look.small, look.strong.times(1.1))
        self.caption_gap = look.font.size * dice.one(0, 0, 0.4, 1)
        self.boxed, self.capitals = dice.chance(0.1), dice.chance(0.08)
        self.tax_ids, self.labelled = dice.chance(0.6), dice.chance(0.5)
        self.numbers_first = dice.chance(0.04)

    def seller(self, width: float, align: float, *, captioned: bool, named: bool = True) -> Block:
        wording, dice = self.wording, self.dice
        seller = wording.bill.seller
        details = contacts(wording, dice.one(0, 1, 1, 2, 2, 3))
        if self.tax_ids:
            numbers = wording.tax_numbers(seller, "seller")
            details = numbers + details if dice.chance(0.5) else details + numbers
            details += wording.pairs("register", dice.chance(0.2))
        if seller.iban and dice.chance(0.08):
            details.append((wording.say("iban"), wording.value("iban")))
        address = wording.address(seller.address, "seller_address", self.joint)
        if address and details and dice.chance(0.45 if self.joint != "\n" else 0.03):
            address += self.look.separator + self.look.inline(details.pop(0))
        if address and self.form == "plain" and dice.chance(0.07):
            address = wording.say("address_lead") + " " + address
        name, second = self._seller_names() if named else (Text(), Text())
        return self._block(
            wording.caption("seller") if captioned else Text(),
            name,
            second,
            address if dice.chance(0.95) else Text(),
            details,
            (width, align),
            None if captioned else dice.one(1, 1, 1.3, 1.6, 2),
        )

    def _seller_names(self) -> Pair:
        """The line in the name's type, and the one below it."""
        wording, dice, seller = self.wording, self.dice, self.wording.bill.seller
        name = wording.value("seller_name")
        if seller.private:
            return name, wording.say("occupation") if dice.chance(0.25) else Text()
        trading = wording.value("outlet" if seller.brand == seller.name else "brand")
        match dice.weighted({"alone": 66, "both": 11, "wrapped": 5, "noted": 16, "operated": 2}):
            case "both":
                return dice.one((trading, name), (trading, name), (name, trading))
            case "wrapped":
                return join("\n", sign_lines(dice, name, 1)), Text()
            case "noted":
                return name, wording.say(dice.one("person", "person", "owner", "tagline", "office"))
            case "operated":
                alias = wording.say("alias", name=trading)
                return dice.one((trading, wording.say("operator")), (name, alias))
        return name, Text()

    def buyer(self, width: float, align: float, *, captioned: bool) -> Block:
        wording, dice = self.wording, self.dice
        buyer = wording.bill.buyer
        details: list[Pair] = []
        if dice.chance(0.42 if captioned else 0.1):
            mail = tagged(f"{wording.book['mailbox']}@{buyer.domain}")
            details = dice.sample(
                [
                    (wording.say("mail") if self.labelled else Text(), mail),
                    (wording.say("phone") if self.labelled else Text(), wording.say("dial")),
                ],
                dice.one(1, 1, 2),
            )
        if not buyer.private and dice.chance(0.65 if self.tax_ids and captioned else 0.12):
            details += wording.tax_numbers(buyer, "buyer")
        if dice.chance(0.05):
            details.append((wording.say("customer_number"), wording.value("customer_number")))
        name, person = wording.value("buyer_name"), Text()
        if buyer.private and dice.chance(0.2):
            name = wording.say("salutation") + dice.one(" ", "\n") + name
        elif not buyer.private and dice.chance(0.42):
            person = wording.say("attention")
            if dice.chance(0.15):
                person += "\n" + wording.say("attention")
            if dice.chance(0.45):
                name, person = person, dice.weighted({"": 14, "c/o ": 1}) + name
        elif not buyer.private and dice.chance(0.08):
            name = wording.say("buyer_lead", name=name)
        address = wording.address(buyer.address, "buyer_address", self.joint)
        caption = wording.caption("buyer") if captioned else Text()
        shown = address if dice.chance(0.95) else Text()
        return self._block(caption, name, person, shown, details, (width, align))

    def delivery(self, width: float, align: float) -> Block:
        wording = self.wording
        same = self.dice.chance(0.5)
        lines = wording.bill.buyer.address if same else make_address(wording.book)
        name = tagged(wording.bill.buyer.name) if self.dice.chance(0.6) else wording.say("person")
        address = wording.address(lines, "shipping_address", self.joint)
        return self._block(wording.say("ship_to"), name, Text(), address, [], (width, align))

    def sender_line(self) -> Text:
        wording, separator = self.wording, self.look.separator
        address = wording.address(wording.bill.seller.address, "seller_address", separator)
        return join(separator, [wording.value("seller_name"), address])

    def logo(self, width: float, align: float) -> Block:
        wording, dice, look = self.wording, self.dice, self.look
        name = wording.value(dice.weighted({"brand": 6, "seller_name": 3, "outlet": 1}))
        font = look.strong._replace(size=dice.uniform(13, 30), leading=1.1)
        name = name.upper() if dice.chance(0.35) else name
        first, *rest = sign_lines(dice, name, 0.28)
        below = font.times(dice.one(1, dice.uniform(0.45, 1)))
        parts = [
            paragraph(first, font, width, align),
            paragraph(join("\n", rest), below, width, align),
        ]
        if dice.chance(0.25):
            parts.append(
                paragraph(wording.say(dice.one("slogan", "tagline")), look.small, width, align)
            )
        if dice.chance(0.08):
            emblem = paragraph(wording.say("logo_scraps"), font)
            if dice.chance(0.6):
                return beside([emblem, stack(parts, 2)], font.size * dice.uniform(0.4, 1.5))
            parts.insert(0, emblem)
        return stack(parts, 2, align)

    def _block(
        self,
        caption: Text,
        name: Text,
        second: Text,
        address: Text,
        details: list[Pair],
        room: tuple[float, float],
        enlarged: float | None = None,
    ) -> Block:
        look, wording, (width, align) = self.look, self.wording, room
        if self.capitals:
            name, second, address = name.upper(), second.upper(), address.upper()
        head = paragraph(look.caption(caption), self.caption_font)
        if self.form == "listed" and caption:
            pairs = [(wording.say("name_caption"), join("\n", [name, second]))] * bool(name)
            street, *town = address.split("\n")
            if town and self.dice.chance(0.4):
                pairs.append((wording.say("address_caption"), street))
                pairs.append((wording.say("town_caption"), join("\n", town)))
            elif address:
                pairs.append((wording.say("address_caption"), address))
            return stack([head, look.listing(pairs + details, width)], self.caption_gap)
        hanging = self.form == "hanging" and bool(caption)
        align = LEFT if hanging else align
        parts = [address, look.lines(details)]
        rest = join("\n", [second, *(reversed(parts) if self.numbers_first else parts)])
        body = stack(
            [
                paragraph(name, self.name_font.times(enlarged or 1), width, align),
                paragraph(rest, look.font, width, align),
            ],
            align=align,
        )
        if hanging:
            return beside([head, body], look.font.size)
        block = stack([head, body], self.caption_gap, align)
        return block.padded(6, 5).inked("frame") if self.boxed and caption else block


def contacts(wording: Wording, count: int) -> list[Pair]:
    dice = wording.dice
    captioned = dice.chance(0.55)
    ways = [
        (wording.say("phone") if captioned or dice.chance(0.4) else Text(), wording.say("dial")),
        (wording.say("mail") if captioned else Text(), wording.value("email")),
        dice.one((Text(), wording.value("web")), (wording.say("fax"), wording.say("dial"))),
    ]
    order = dice.one([0, 1, 2], dice.shuffled(range(3)))
    return [ways[index] for index in sorted(order[:count])]
