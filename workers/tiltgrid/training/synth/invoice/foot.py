"""Payment details, notes and the small print at the foot of a page."""

from tiltgrid.training.synth.blocks import CENTRE, LEFT, Block, paragraph, spaced, stack
from tiltgrid.training.synth.content.identifiers import grouped, make_iban
from tiltgrid.training.synth.content.parties import make_address
from tiltgrid.training.synth.content.wording import Pair, Wording
from tiltgrid.training.synth.invoice.addresses import contacts
from tiltgrid.training.synth.invoice.look import Look
from tiltgrid.training.synth.text import Tag, Text, join, tagged

_SLIP_FACTS = ("invoice_number", "due_date", "customer_number", "payment_reference")


def bank_details(wording: Wording, *, full: bool) -> list[Pair]:
    dice, iban = wording.dice, wording.value("iban")
    pairs = [(wording.say("bank") if full or dice.chance(0.3) else Text(), wording.value("bank"))]
    pairs = pairs * dice.chance(0.7)
    if full and dice.chance(0.4):
        pairs.insert(dice.one(0, 1), (wording.say("holder"), wording.value("seller_name")))
    if full and dice.chance(0.08):
        place = ", ".join(make_address(wording.book))
        pairs.append((wording.say("bank") + " " + wording.say("address_caption"), tagged(place)))
    if not iban or dice.chance(0.12):
        pairs += wording.pairs("account_facts", 2)
    if iban:
        numbers = [(wording.say("iban"), iban)]
        numbers += [(wording.say("bic"), wording.value("bic"))] * dice.chance(0.7)
        pairs += numbers[::-1] if dice.chance(0.15) else numbers
    if iban and "account_form" in wording.book and dice.chance(0.08):
        second = make_iban(wording.book)
        printed = grouped(second, 4) if " " in iban.chars else second
        pairs.append((wording.say("iban"), tagged(printed, Tag("iban", value=second))))
    if full and dice.chance(0.3):
        reference = dice.one("number_as_reference", "number_as_reference", "payment_reference")
        pairs.append((wording.say("payment_reference"), wording.value(reference)))
    return pairs


def payment_block(wording: Wording, look: Look) -> Block:
    dice = wording.dice
    pairs = bank_details(wording, full=True)
    if wording.bill.form == "invoice":
        for name, share in (("due_date", 0.14), ("payment_terms", 0.1), ("amount_due", 0.07)):
            if dice.chance(share):
                pairs.insert(dice.one(0, len(pairs)), (wording.say(name), wording.value(name)))
    head = wording.say("payment_head") if dice.chance(0.6) else Text()
    body = look.listing(pairs, look.width * 0.6)
    return stack([paragraph(look.caption(head), look.strong), body], 2)


def payment_slip(wording: Wording, look: Look) -> Block:
    """A tear-off part that repeats the parties, the account and the sum."""
    dice, bill = wording.dice, wording.bill

    def party(caption: str, role: str, address: tuple[str, ...], first: Text) -> Block:
        lines = [first, wording.value(f"{role}_name"), wording.address(address, f"{role}_address")]
        head = paragraph(wording.say(caption), look.small.bold())
        return stack([head, paragraph(join("\n", lines), look.small)])

    facts = [(wording.say(name), wording.value(name)) for name in dice.sample(_SLIP_FACTS, 2)]
    facts.append((wording.say("amount_word"), wording.say("slip_amount")))
    parts = [
        party("holder", "seller", bill.seller.address, wording.value("iban")),
        party("payer", "buyer", bill.buyer.address, Text()),
        look.listing(facts, look.width * 0.35),
    ]
    title = paragraph(wording.say("slip_head"), look.strong)
    return stack([title, spaced(dice.shuffled(parts), look.width, 12)], 6)


def notes(wording: Wording, look: Look) -> list[Block]:
    dice, bill = wording.dice, wording.bill
    said = []
    if bill.form == "invoice" and dice.chance(0.55):
        said.append(wording.say("paid_note" if bill.due == 0 else "pay_note"))
    if not bill.sums.tax and dice.chance(0.35):
        said.append(wording.say("untaxed_note"))
    if bill.trade == "hotel" and dice.chance(0.3):
        said.append(join("\n", wording.several("card_lines", 4)))
    said += wording.several("note", dice.one(0, 0, 1, 1, 1, 2))
    for key, share in (("conversion", 0.03), ("seller_sentence", 0.1), ("third_party", 0.05)):
        if dice.chance(share):
            said.append(wording.say(key))
    font = dice.one(look.font, look.font, look.small)
    blocks = []
    for text in said:
        text = join(" ", text.split(">"))
        align = CENTRE if len(text) < 50 and dice.chance(0.3) else LEFT
        head = wording.say("notes_head") if align == LEFT and dice.chance(0.2) else Text()
        parts = [paragraph(look.caption(head), look.strong), paragraph(text, font, look.width)]
        blocks.append(stack(parts).aligned(look.width, align))
    if dice.chance(0.13):
        terms = join(dice.one(" ", "\n"), wording.several("small_print", dice.randint(2, 4)))
        blocks.append(paragraph(terms, look.small, look.width * dice.one(0.55, 1)))
    if wording.book.share("signature_share"):
        lines = [paragraph(text, look.small, 170) for text in wording.several("signature", 2)]
        blocks.append(spaced(lines, look.width, 20).padded(0, 12))
    return blocks


def _footer_grid(wording: Wording, look: Look, *, bank: bool) -> Block:
    """Captions above values, and an address that has no name beside it."""
    dice, seller = wording.dice, wording.bill.seller
    place = wording.address(seller.address, "seller_address")
    pairs = [(wording.say("address_caption"), place)] * bool(place)
    pairs += [
        (wording.say("phone"), wording.say("dial")),
        (wording.say("mail"), wording.value("email")),
    ]
    pairs += wording.tax_numbers(seller, "seller")
    pairs += bank_details(wording, full=False) if bank else []
    cells = [
        stack(
            [
                paragraph(look.caption(head, colon=False), look.small.bold()),
                paragraph(value, look.small),
            ]
        )
        for head, value in pairs
    ]
    count = dice.one(3, 4)
    columns = [stack(cells[index::count], 4) for index in range(count)]
    return spaced(columns, look.width, 12)


def footer(wording: Wording, look: Look, *, address: bool, bank: bool) -> Block:
    """The seller's particulars, in columns or in running lines."""
    dice, seller = wording.dice, wording.bill.seller
    if dice.chance(0.2 if address else 0.04):
        return _footer_grid(wording, look, bank=bank)
    columns = dice.chance(0.5)
    joint = "\n" if columns else look.separator
    groups = []
    if address or dice.chance(0.5):
        place = wording.address(seller.address, "seller_address", joint)
        names = [wording.value("outlet")] * dice.chance(0.1) + [wording.value("seller_name")]
        names += [wording.say("owner")] * dice.chance(0.06)
        if place and dice.chance(0.1):
            place = wording.say("address_lead") + " " + place
        if place and not columns and dice.chance(0.12):
            place += dice.one(joint, " ") + wording.say("dial")
        groups.append(join(joint, [*names, place]))
    legal = wording.tax_numbers(seller, "seller") * dice.chance(0.85)
    legal += wording.pairs("register", dice.one(0, 1, 2))
    rest = [contacts(wording, dice.one(0, 1, 2, 3)), dice.shuffled(legal)]
    rest += [bank_details(wording, full=False)] if bank else []
    groups += [look.lines(pairs, joint) for pairs in dice.shuffled(rest) if pairs]
    if columns and len(groups) > 1:
        return spaced([paragraph(group, look.small) for group in groups], look.width, 12)
    align = dice.one(CENTRE, CENTRE, LEFT)
    text = join(dice.one("\n", "\n", joint), groups)
    return paragraph(text, look.small, look.width, align).aligned(look.width, align)
