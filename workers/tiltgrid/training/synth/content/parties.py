"""Sellers and buyers."""

from dataclasses import dataclass
from textwrap import wrap
from unicodedata import normalize

from tiltgrid.training.synth.content.identifiers import grouped, make_iban, make_tax_id
from tiltgrid.training.synth.content.names import legal_name, outlet_name
from tiltgrid.training.synth.content.phrasebook import Phrasebook


@dataclass(frozen=True, kw_only=True)
class Party:
    """`brand` is the trading name and `outlet` a longer one; numbers are spaced as printed."""

    name: str
    brand: str
    outlet: str
    private: bool
    address: tuple[str, ...]
    domain: str
    tax_id: str | None
    tax_number: str | None
    iban: str | None


def make_party(book: Phrasebook, names: str, *, abroad: bool = False, odd: bool = False) -> Party:
    """`names` is the entry that names it: `company`, `person`, `hotel` and so on.

    With `odd`, its numbers follow no country's rules.
    """
    dice = book.dice
    brand = book[names]
    private = names == "person"
    letters = "".join(c for c in normalize("NFKD", brand.lower()) if c.isascii() and c.isalnum())
    iban = make_iban(book) if "account_form" in book and book.share("iban_share") else None
    tax_id = _spaced(book, make_tax_id(book)) if book.share("tax_id_share") else None
    if odd:
        tax_id = book["odd_tax_id"] if dice.chance(0.85) else tax_id
        iban = book["odd_iban"] if dice.chance(0.7) else iban
    return Party(
        name=brand if private else legal_name(book, brand, names),
        brand=brand,
        outlet=brand if private else outlet_name(book, brand, names),
        private=private,
        address=make_address(book, abroad=abroad),
        domain=f"{letters[:14]}.{book['domain']}",
        tax_id=tax_id,
        tax_number=make_tax_id(book, "tax_number") if "tax_number_form" in book else None,
        iban=iban and (grouped(iban, 4) if dice.chance(0.65) else iban),
    )


def make_address(book: Phrasebook, *, abroad: bool = False) -> tuple[str, ...]:
    lines = book["demo_address" if book.dice.chance(0.06) else "address"].split("\n")
    if book.dice.chance(0.07):
        # Templates filled from a database give each part its own line, in any order.
        parts = lines.pop().replace(",", "").split(" ", 1)
        lines += book.dice.one(parts, [", ".join(parts)], [" ".join(reversed(parts))])
    lines = _reshaped(book, lines)
    if len(lines) < 5 and book.dice.chance(0.8 if abroad else 0.27):
        if book.dice.chance(0.25):
            lines[-1] += f", {book['country']}"
        else:
            lines.append(book["country"])
    return tuple(lines)


def _reshaped(book: Phrasebook, lines: list[str]) -> list[str]:
    dice = book.dice
    if dice.chance(0.025):
        return [book["any_town"].replace("\n", " ")]
    for _ in range(min(dice.weighted({0: 15, 1: 4, 2: 1}), 5 - len(lines))):
        index, extra = dice.one(0, 1), book["address_extra"]
        if dice.chance(0.3):
            lines[0] = ", ".join([extra, lines[0]] if index == 0 else [lines[0], extra])
        else:
            lines.insert(index, extra)
    if dice.chance(0.1):
        whole = dice.one(", ", ", ", " ", " - ").join(lines)
        width = max(dice.randint(22, 45), len(whole) // 3)
        return wrap(whole, width, break_long_words=False, break_on_hyphens=False)
    if dice.chance(0.05):
        return [f"{line}," for line in lines[:-1]] + lines[-1:]
    return lines


def _spaced(book: Phrasebook, number: str) -> str:
    if not (number[:2].isalpha() and number.isalnum()):
        return number
    prefix, rest = number[:2], number[2:]
    return book.dice.weighted(
        {
            number: 14,
            f"{prefix} {rest}": 3,
            f"{prefix} {grouped(rest, 3)}": 3,
            f"{prefix}-{rest}": 1,
        }
    )
