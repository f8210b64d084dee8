"""The names that one firm goes by."""

from tiltgrid.training.synth.content.phrasebook import Phrasebook


def legal_name(book: Phrasebook, brand: str, kind: str) -> str:
    """`kind` is the entry that the brand came from."""
    dice = book.dice
    if dice.chance(0.1 if kind == "company" else 0.3):
        # The firm behind a shop sign or a logo often has quite another name.
        return _incorporated(book, book["company"])
    if dice.chance(0.3):
        return brand
    return _incorporated(book, f"{brand} {book['name_tail']}" if dice.chance(0.22) else brand)


def outlet_name(book: Phrasebook, brand: str, kind: str) -> str:
    """The brand with its place or its trade, as one branch calls itself."""
    dice = book.dice
    trades = {"restaurant": "eatery", "shop": "store", "venue": "venue_kind"}
    if dice.chance(0.55):
        return f"{brand} {book['outlet_place']}"
    trade = "Hotel" if kind == "hotel" else book[trades.get(kind, "sector")]
    return f"{trade} {brand}" if kind != "company" and dice.chance(0.4) else f"{brand} {trade}"


def _incorporated(book: Phrasebook, name: str) -> str:
    if book.share("legal_prefix_share"):
        quote = '"' * book.dice.chance(0.25)
        return f"{book['legal_prefix']} {quote}{name}{quote}"
    return f"{name} {book['legal_form']}".replace(" ,", ",")
