"""The captioned facts at the head of an invoice: numbers, dates, and much that resembles them."""

from tiltgrid.training.synth.content.wording import Pair, Wording
from tiltgrid.training.synth.text import tagged


def head_facts(wording: Wording, *, number: bool, date: bool) -> list[Pair]:
    """`number` and `date` say whether those are still to be printed."""
    dice, bill = wording.dice, wording.bill
    invoice, stay = bill.form == "invoice", bill.trade == "hotel"

    def fact(name: str, key: str | None = None) -> Pair:
        if name == "purchase_order" and dice.chance(0.3):
            key = "your_order"
        caption, value = wording.caption(key or name), wording.value(name)
        if name in ("invoice_number", "purchase_order") and "#" not in caption.chars:
            value = "#" * dice.chance(0.08) + value
        elif name == "issue_date" and dice.chance(0.04):
            value += " " + wording.value("time")
        return caption, value

    # A folio's own number is the bill's number only where it has no other.
    by_folio = invoice and stay and number and "folio" in wording.title.lower()
    key = "folio_number" if by_folio else None if invoice else "number_of"
    first = [fact("invoice_number", key)] * number
    first += [fact("issue_date", None if invoice else "date_of")] * date
    shares = {
        "due_date": 0.45 * (invoice and not stay),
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
        rest += wording.pairs("stay_facts", dice.randint(3, 8))
    elif bill.trade == "utility":
        rest += wording.pairs("meter_facts", 2)
    elif bill.form == "offer":
        rest += wording.pairs("offer_facts", 1)
    rest += wording.pairs("other_facts", dice.weighted({0: 9, 1: 6, 2: 4, 3: 2, 4: 1}))
    if bill.buyer.tax_id and not bill.buyer.private and dice.chance(0.12):
        ours = [fact("seller_tax_id", "our_tax_id")] * bool(bill.seller.tax_id and dice.chance(0.5))
        rest += dice.shuffled([fact("buyer_tax_id"), *ours])
    if dice.chance(0.04):
        rest.append(fact("buyer_name", "buyer"))
    if dice.chance(0.09):
        rest += wording.tax_numbers(bill.seller, "seller")
    if dice.chance(0.08):
        # Forms print a caption even where it has no value.
        blanks = {"purchase_order", "due_date", "customer_number", "payment_terms"}
        unused = [name for name in sorted(blanks) if not any(v.prints(name) for _, v in rest)]
        for name in unused[:: dice.one(1, -1)][:2]:
            rest.insert(dice.randint(0, len(rest)), (wording.say(name), tagged(dice.one("", "-"))))
    if dice.chance(0.05):
        rest.append((wording.say("currency_caption"), wording.value("code")))
    if dice.chance(0.07) and invoice:
        rest.append(fact(dice.one("amount_due", "amount_due", "total")))
    if "folio" in wording.title.lower() or not number:
        rest = [pair for pair in rest if "folio" not in pair[0].chars.lower()]
    if dice.chance(0.3):
        return dice.shuffled(first + rest)
    return (dice.shuffled(first) if dice.chance(0.25) else first) + rest
