"""A bill's taxes in words and as a table, for invoices and till slips alike."""

from decimal import Decimal

from tiltgrid.training.synth.content.items import ZERO
from tiltgrid.training.synth.content.wording import Pair, Wording
from tiltgrid.training.synth.text import Text, tagged

_COLUMN_ORDERS = (
    ("rate", "base", "amount", "gross"),
    ("rate", "base", "amount"),
    ("base", "rate", "amount"),
    ("rate", "amount", "base", "gross"),
    ("base", "rate", "amount", "gross"),
    ("rate", "gross", "base", "amount"),
    ("rate", "gross", "amount"),
    ("rate", "amount", "base"),
    ("rate", "amount"),
    ("rate", "gross", "amount", "base"),
    ("rate", "amount", "gross", "base"),
)
_HEADS = {"rate": "col_rate", "base": "col_base", "amount": "col_tax", "gross": "col_gross"}


def tax_pairs(wording: Wording, *, symbol: bool) -> list[Pair]:
    """A caption such as `VAT 19%` and an amount for each rate, or a bare `Tax` for the only one."""
    sums, dice = wording.bill.sums, wording.dice
    if not sums.taxes:
        return []
    if len(sums.taxes) == 1 and wording.book.share("bare_tax_share"):
        caption = wording.say("tax_total_included" if sums.inclusive else "tax_total")
        return [(caption, wording.money(sums.tax, "tax_total", symbol=symbol))]
    if len(sums.taxes) == 1 and not sums.inclusive and dice.chance(0.07):
        cells = _cells(wording, 0, symbol=symbol)
        rate = (wording.say("col_rate_words"), cells["rate"])
        return [rate] + [(wording.say("tax_total"), cells["amount"])] * dice.chance(0.85)
    key = "tax_included" if sums.inclusive else "tax_line"
    phrase = wording.book["tax_on" if dice.chance(0.1 + 0.15 * (len(sums.taxes) > 1)) else key]
    pairs = []
    for row, line in enumerate(sums.taxes):
        cells = _cells(wording, row, symbol=symbol)
        caption = wording.fill(
            phrase, tax=tagged(line.name), rate=cells["rate"], base=cells["base"]
        )
        pairs.append((caption, cells["amount"]))
    if len(pairs) > 1 and dice.chance(0.3):
        pairs.append((wording.say("tax_sum"), wording.money(sums.tax, "tax_total", symbol=symbol)))
    return pairs


def tax_lines(wording: Wording, *, symbol: bool, letters: str) -> list[Text]:
    """A few lines for each rate, as tills print them."""
    phrase, lines = wording.book["till_tax"], []
    words = {key: wording.say(f"col_{key}") for key in ("net", "gross")}
    for row, line in enumerate(wording.bill.sums.taxes):
        cells = _cells(wording, row, symbol=symbol)
        said = wording.fill(phrase, **cells, net_word=words["net"], gross_word=words["gross"])
        lines.append(f"{letters[row]} " + said if letters and line.rate else said)
    return lines


def tax_table(wording: Wording, *, symbol: bool, letters: str = "") -> list[list[Text]]:
    """A head and a row a rate, perhaps with their sum. `letters` name the rates on a till slip."""
    sums, dice = wording.bill.sums, wording.dice
    order = dice.favour(_COLUMN_ORDERS)
    if dice.chance(0.2):
        order = tuple(dice.shuffled(order))
    shared_base = len({line.name for line in sums.taxes}) > 1
    order = tuple(key for key in order if key != "gross" or not shared_base)
    rows = [[wording.say(_HEADS[key]) for key in order]]
    named, sign, gap = dice.chance(0.25), dice.chance(0.8), dice.one(" ", "=", ": ", " = ")
    for row, line in enumerate(sums.taxes):
        cells = _cells(wording, row, symbol=symbol, sign=sign)
        if letters:
            cells["rate"] = letters[row] + gap + cells["rate"]
        elif named or shared_base:
            cells["rate"] = f"{line.name} " + cells["rate"]
        rows.append([cells[key] for key in order])
    if not (letters or named or shared_base) and dice.chance(0.1):
        rows += _unused_rate(wording, order, symbol=symbol, sign=sign)
    if dice.chance(0.55 if len(sums.taxes) > 1 else 0.2):
        totals = {
            "rate": wording.say("sum") if order[0] == "rate" else Text(),
            "base": wording.money(sums.net, "net_total", symbol=symbol),
            "amount": wording.money(sums.tax, "tax_total", symbol=symbol),
            "gross": wording.money(
                sums.net + sums.tax, *["total"] * (sums.net + sums.tax == sums.total), symbol=symbol
            ),
        }
        rows.insert(dice.one(1, *[len(rows)] * 7), [totals[key] for key in order])
    return rows


def _unused_rate(
    wording: Wording, order: tuple[str, ...], *, symbol: bool, sign: bool
) -> list[list[Text]]:
    """Some programs list a rate at which nothing was sold."""
    taxes, rate = wording.bill.sums.taxes, Decimal(wording.book["rates"])
    rate, row = rate if rate != taxes[0].rate else ZERO, len(taxes)
    if any(line.rate == rate for line in taxes):
        return []
    cells = {
        "rate": wording.notation.rate(rate, "tax_lines.rate", row=row, sign=sign),
        "base": wording.money(ZERO, "tax_lines.base", row=row, symbol=symbol),
        "amount": wording.money(ZERO, "tax_lines.amount", row=row, symbol=symbol),
        "gross": wording.money(ZERO, symbol=symbol),
    }
    return [[cells[key] for key in order]]


def _cells(wording: Wording, row: int, *, symbol: bool, sign: bool = True) -> dict[str, Text]:
    sums = wording.bill.sums
    line, only = sums.taxes[row], len(sums.taxes) == 1
    gross = line.base + line.amount
    return {
        "rate": wording.notation.rate(line.rate, "tax_lines.rate", row=row, sign=sign),
        "base": wording.money(
            line.base, "tax_lines.base", *["net_total"] * only, row=row, symbol=symbol
        ),
        "amount": wording.money(
            line.amount, "tax_lines.amount", *["tax_total"] * only, row=row, symbol=symbol
        ),
        "gross": wording.money(gross, *["total"] * (only and gross == sums.total), symbol=symbol),
    }
