"""The running account that a utility or a telephone company prints above the new charges."""

from tiltgrid.training.synth.blocks import LEFT, RIGHT, Block
from tiltgrid.training.synth.content.items import ZERO, cents
from tiltgrid.training.synth.content.wording import Wording
from tiltgrid.training.synth.invoice.look import Look

_SHARES = {"utility": 0.5, "subscription": 0.08}


def account_summary(wording: Wording, look: Look) -> Block:
    """The last bill has been paid, so the new charges are all that is due."""
    dice, bill = wording.dice, wording.bill
    if bill.form != "invoice" or bill.prepaid or not dice.chance(_SHARES.get(bill.trade, 0)):
        return Block()
    last = cents(bill.sums.total * dice.randint(60, 140) / 100)
    paid = wording.say("prepaid")
    if dice.chance(0.5):
        paid += " " + wording.value("earlier")
    pairs = [(wording.say("prior_balance"), wording.money(last)), (paid, wording.money(-last))]
    pairs += [(wording.say("balance_forward"), wording.money(ZERO))] * dice.chance(0.5)
    pairs.append((wording.say("new_charges"), wording.value("total")))
    pairs.append((wording.say("amount_due"), wording.value("amount_due")))
    if dice.chance(0.3):
        return look.strip(pairs, look.width)
    return look.listing(pairs, look.width * 0.6).aligned(look.width, dice.one(LEFT, RIGHT))
