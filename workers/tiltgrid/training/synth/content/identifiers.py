"""IBANs and tax numbers whose check digits hold."""

from functools import cache
from importlib import import_module

from stdnum import iban
from stdnum.fr import siren

from tiltgrid.training.synth.content.phrasebook import Phrasebook
from tiltgrid.training.synth.dice import Dice

# Valid numbers are found by trial, which is slow, so each form has only so many.
_POOL = 400


def make_iban(book: Phrasebook) -> str:
    return _iban(book.country, book["account_form"], book.dice.randrange(_POOL))


def make_tax_id(book: Phrasebook, kind: str = "tax_id") -> str:
    """`kind` is `tax_number` for the second number that some countries give a firm."""
    form, check = book[f"{kind}_form"], book.get(f"{kind}_check")
    return _checked(form, check, book.dice.randrange(_POOL)) if check else book.dice.pattern(form)


def grouped(number: str, size: int) -> str:
    return " ".join(number[start : start + size] for start in range(0, len(number), size))


@cache
def _iban(country: str, form: str, seed: int) -> str:
    dice = Dice(seed)
    while True:
        account = dice.pattern(form)
        number = country + iban.calc_check_digits(f"{country}00{account}") + account
        if iban.is_valid(number):
            return str(number)


@cache
def _checked(form: str, check: str, seed: int) -> str:
    dice, module = Dice(seed), import_module(f"stdnum.{check}")
    while not module.is_valid(number := dice.pattern(form)):
        pass
    # A French VAT number wraps a second check around the company's number.
    return f"FR{siren.to_tva(number)}" if module is siren else number
