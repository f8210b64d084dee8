"""The facts of one bill."""

from dataclasses import dataclass, replace
from datetime import date, timedelta
from decimal import Decimal

from tiltgrid.document.extraction import DocumentType
from tiltgrid.training.synth.content.items import ONE, TRADES, ZERO, Item, cents, make_items
from tiltgrid.training.synth.content.parties import Party, make_party
from tiltgrid.training.synth.content.phrasebook import LANGUAGES, Phrasebook, countries
from tiltgrid.training.synth.content.sums import Sums, add_up

_FORMS = {
    "invoice": 61,
    "credit_note": 5,
    "receipt": 27,
    "confirmation": 2,
    "offer": 3,
    "delivery_note": 1,
    "reminder": 1,
}
_TRADES = {
    "invoice": {"goods": 35, "services": 38, "subscription": 11, "hotel": 14, "utility": 6},
    "receipt": {"restaurant": 48, "shop": 30, "ticket": 16, "fuel": 6},
    "confirmation": {"subscription": 2, "ticket": 1},
    "delivery_note": {"goods": 1},
    "reminder": {"arrears": 1},
}
_ROW_COUNTS = {1: 24, 2: 24, 3: 22, 4: 13, 5: 9, 6: 5, 8: 3}


@dataclass(frozen=True, kw_only=True)
class Bill:
    """`form` is finer than `type`: it tells the look-alikes apart. A `long` bill turns a page.

    `odd_numbers` are identifiers of any shape, a `careless` bill's sums do not add up, and amounts
    are printed times `scale`.
    """

    form: str
    trade: str
    long: bool
    odd_numbers: bool
    careless: bool
    scale: int
    number: str
    issued: date
    days_to_pay: int
    seller: Party
    buyer: Party
    items: tuple[Item, ...]
    sums: Sums
    prepaid: Decimal
    withheld: Decimal

    @property
    def type(self) -> DocumentType:
        match self.form:
            case "invoice" | "credit_note" | "receipt":
                return self.form
            case "confirmation":
                return "receipt"
        return "other"

    @property
    def due(self) -> Decimal:
        return self.sums.total - self.prepaid - self.withheld


def make_bill(book: Phrasebook) -> Bill:
    dice = book.dice
    form = dice.weighted(_FORMS) if book.language in LANGUAGES else "receipt"
    trade = dice.weighted(_TRADES.get(form, {"goods": 1, "services": 1}))
    long = form != "receipt" and dice.chance(0.11)
    count = dice.randint(5, 15) if long else dice.weighted(_ROW_COUNTS) + 2 * (trade == "hotel")
    count += dice.one(0, 0, 0, 1, 1, 5, dice.randint(5, 22)) * (form == "receipt")
    issued = date(2008, 1, 1) + timedelta(int(7800 * dice.random() ** 0.6))
    levies, rates = _taxes(book, form)
    items = make_items(book, trade, count, rates, issued)
    sums = _sums(book, form, trade, items, levies)
    till, odd = form == "receipt", dice.chance(0.12)
    careless = dice.chance(0.03 if till else 0.13)
    if careless:
        items, sums = _miscounted(book, items, sums)
    freelance = trade == "services" and dice.chance(0.22)
    withholds = (form, trade) == ("invoice", "services") and book.share("withheld_share")
    home = _buyers_book(book)
    seller = make_party(book, "person" if freelance else TRADES[trade].sellers, odd=odd)
    if dice.chance(0.08 if till else 0.04):
        seller = replace(seller, address=())
    if dice.chance(0.02):
        seller = replace(seller, name="", brand="", outlet="")
    elif not freelance and dice.chance(0.3 if trade == "subscription" else 0.06):
        items = tuple(_branded(i, seller.brand) if dice.chance(0.6) else i for i in items)
    number = make_number(book, "till_number_form" if till else "number_form", issued)
    return Bill(
        form=form,
        trade=trade,
        long=long,
        odd_numbers=odd,
        careless=careless,
        scale=dice.one(100, 1000, 10_000)
        if till and book.language == "en" and dice.chance(0.2)
        else 1,
        number=book["odd_number"] if odd and dice.chance(0.8) else number,
        issued=issued,
        days_to_pay=dice.one(7, 10, 14, 14, 15, 21, 30, 30, 30, 45, 60),
        seller=seller,
        buyer=make_party(
            home, "person" if dice.chance(0.27) else "company", abroad=home is not book, odd=odd
        ),
        items=items,
        sums=sums,
        prepaid=ZERO if withholds else _prepaid(book, form, trade, sums.total),
        withheld=cents(sums.net * dice.one(7, 15, 20) / 100) if withholds else ZERO,
    )


def make_number(book: Phrasebook, key: str, day: date) -> str:
    form = book.expand(book.dice.choice(book.entries[key]))
    return book.dice.pattern(
        form.format(Y=day.year, y=f"{day:%y}", z=(day.year + 1) % 100, m=f"{day:%m}", d=f"{day:%d}")
    )


def _branded(item: Item, brand: str) -> Item:
    return item if item.extra else replace(item, description=f"{brand} {item.description}")


def _miscounted(
    book: Phrasebook, items: tuple[Item, ...], sums: Sums
) -> tuple[tuple[Item, ...], Sums]:
    """As on a demo bill, where the rows, the tax or the total were typed at will."""
    dice = book.dice

    def wrong(amount: Decimal) -> Decimal:
        return cents(amount * dice.one(20, 50, 80, 90, 110, 125, 200) / 100)

    match dice.one("rows", "rows", "tax", "total"):
        case "rows":
            return tuple(replace(i, error=wrong(i.amount) - i.amount) for i in items), sums
        case "tax" if sums.tax:
            taxes = tuple(line._replace(amount=wrong(line.amount)) for line in sums.taxes)
            tax = sum((line.amount for line in taxes), ZERO)
            return items, replace(sums, taxes=taxes, tax=tax, error=sums.tax - tax)
    return items, replace(sums, error=wrong(sums.total) - sums.total)


def _buyers_book(book: Phrasebook) -> Phrasebook:
    if book.dice.chance(0.86):
        return book
    return Phrasebook(book.dice, book.language, book.dice.choice(list(countries())))


def _taxes(book: Phrasebook, form: str) -> tuple[list[tuple[str, Decimal]], list[Decimal]]:
    dice = book.dice
    if form == "reminder":
        return [], [ZERO]
    if book.share("untaxed_share") and (form != "receipt" or dice.chance(0.5)):
        return [(book["tax"], ONE)] * dice.chance(0.3), [ZERO]
    if "split_tax" in book and dice.chance(0.6):
        parts = [part.split(">") for part in book["split_tax"].split("+")]
        whole = sum((Decimal(rate) for _, rate in parts), ZERO)
        return [(name, Decimal(rate) / whole) for name, rate in parts], [whole]
    count = dice.one(2, 2, 3) if book.share("mixed_rates_share") else 1
    return [(book["tax"], ONE)], [Decimal(book["rates"]) for _ in range(count)]


def _sums(
    book: Phrasebook,
    form: str,
    trade: str,
    items: tuple[Item, ...],
    levies: list[tuple[str, Decimal]],
) -> Sums:
    dice = book.dice
    retail = form == "receipt" or trade == "hotel" or dice.chance(0.13)
    taxed_alike = sum((item.amount for item in items if item.rate == items[0].rate), ZERO)
    share = cents(taxed_alike * dice.one(2, 3, 5, 10, 10, 15, 20) / 100)
    shipping = Decimal(dice.one("4.90", "5", "6.95", "10", "12.50", "15", "25", "3.99", "49"))
    return add_up(
        items,
        levies,
        inclusive=retail and book.share("inclusive_share"),
        discount=share if dice.chance(0.1) and trade not in ("hotel", "arrears") else ZERO,
        shipping=shipping if trade == "goods" and dice.chance(0.22) else ZERO,
        tip=share if trade == "restaurant" and dice.chance(0.07) else ZERO,
        coin=Decimal(book["coin"]) if "coin" in book and dice.chance(0.25) else None,
    )


def _prepaid(book: Phrasebook, form: str, trade: str, total: Decimal) -> Decimal:
    if form != "invoice":
        return ZERO
    if book.dice.chance(0.7 if trade == "hotel" else 0.08):
        return total
    return cents(total * book.dice.one(10, 25, 30, 50) / 100) if book.dice.chance(0.07) else ZERO
