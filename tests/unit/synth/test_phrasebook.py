import re

import pytest
from stdnum import iban
from stdnum.eu import vat

from tiltgrid.training.synth.content.bill import make_bill
from tiltgrid.training.synth.content.identifiers import make_iban, make_tax_id
from tiltgrid.training.synth.content.phrasebook import (
    LANGUAGES,
    Phrasebook,
    countries,
    entries,
    open_forms,
    till_languages,
)
from tiltgrid.training.synth.content.wording import Wording
from tiltgrid.training.synth.dice import Dice

# Slots that the caller fills, and those of number forms and clocks.
GIVEN = {"rate", "base", "amount", "gross", "net_word", "gross_word", "n", "count", "tip", "sum"}
GIVEN |= {"description", "quantity", "unit", "price", "Y", "y", "z", "m", "d", "h"}
GIVEN |= {"name", "number"}
HOMES = [
    (language if (language := table["language"][0]) in LANGUAGES else "en", code)
    for code, table in countries().items()
]
HOMES += [
    (table["language"][0], code)
    for code, table in countries().items()
    if table["language"][0] in till_languages()
]


@pytest.mark.parametrize(("language", "country"), HOMES)
def test_even_the_rarest_phrase_can_be_filled(language, country):
    book = Phrasebook(Dice(1), language, country)
    wording = Wording(book, make_bill(book))
    listed = [*book.entries.values(), *(forms for _, forms in open_forms().values())]
    expanded = (book.expand(phrase) for phrases in listed for phrase in phrases)
    for slot in set(re.findall(r"\{(\w+)\}", " ".join(expanded))) - GIVEN:
        assert "{" not in wording.value(slot).chars


@pytest.mark.parametrize("language", [*LANGUAGES, *till_languages()])
def test_a_language_has_no_misspelt_entry(language):
    known = entries("en").keys() | entries("common").keys()
    assert entries(language).keys() <= known


@pytest.mark.parametrize("country", ["DE", "AT", "FR", "NL", "BE", "IE", "FI"])
def test_check_digits_hold(country):
    book = Phrasebook(Dice(2), "en", country)
    assert iban.is_valid(make_iban(book))
    assert vat.is_valid(make_tax_id(book))
