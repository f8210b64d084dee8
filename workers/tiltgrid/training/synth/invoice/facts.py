"""The captioned facts at the head of an invoice: numbers, dates, and much that resembles them."""

from tiltgrid.training.synth.content.wording import Pair, Wording


def head_facts(wording: Wording, *, number: bool, date: bool) -> list[Pair]:
    """`number` and `date` say whether those are still to be printed."""
    dice, bill = wording.dice, wording.bill
    invoice, stay = bill.form == "invoice", bill.trade == "hotel"

    def fact(name: str, key: str | None = None) -> Pair:
        return wording.say(key or name), wording.value(name)

    first = [fact("invoice_number", None if invoice else "number_of")] * number
    first += [fact("issue_date", None if invoice else "date_of")] * date
    shares = {
        "due_date": 0.5 * (invoice and not stay),
        "purchase_order": 0.05 if stay else 0.42 if bill.trade == "goods" else 0.17,
        "customer_number": 0.27,
        "payment_terms": 0.16 * (not stay),
        "payment_reference": 0.04,
        "credited_invoice": 0.7 * (bill.form == "credit_note"),
    }
    rest = [fact(name) for name, share in shares.items() if dice.chance(share)]
    if dice.chance(0.7 if bill.trade in ("utility", "subscription") else 0.1):
        rest.append((wording.say("service_period"), wording.say("period")))
    if stay:
        rest += wording.pairs("stay_facts", dice.randint(3, 6))
    elif bill.trade == "utility":
        rest += wording.pairs("meter_facts", 2)
    elif bill.form == "offer":
        rest += wording.pairs("offer_facts", 1)
    rest += wording.pairs("other_facts", dice.weighted({0: 9, 1: 6, 2: 4, 3: 2, 4: 1}))
    if bill.buyer.tax_id and not bill.buyer.private and dice.chance(0.08):
        rest.append(fact("buyer_tax_id"))
    if dice.chance(0.05):
        rest.append((wording.say("currency_caption"), wording.value("code")))
    if dice.chance(0.07) and invoice:
        rest.append(fact("amount_due"))
    if dice.chance(0.3):
        return dice.shuffled(first + rest)
    return (dice.shuffled(first) if dice.chance(0.25) else first) + rest
