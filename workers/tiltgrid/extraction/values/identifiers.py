"""Bank accounts and tax numbers."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache

from stdnum import iban as std_iban
from stdnum import numdb
from stdnum.exceptions import InvalidFormat, InvalidLength, ValidationError
from stdnum.util import get_cc_module

from tiltgrid.extraction.values import locales

_AS_DIGIT = str.maketrans("OQDILZSGB", "000112568")
_AS_LETTER = str.maketrans("012568", "OIZSGB")
_IBAN_START = re.compile(r"(?=([A-Z][A-Z0158])[ -]?[0-9OIL] ?[0-9OILSB])")
_IBAN_RUN = re.compile(r"[A-Z0-9](?:[ .\n-]{0,2}[A-Z0-9]){13,33}")
_NOT_ALNUM = re.compile(r"[^A-Z0-9]")
_MOST_MENDED = 3


@cache
def _iban_shape(country: str) -> str:
    """One letter a character: "n" for a digit, "a" for a letter, "c" for either."""
    bban = numdb.get("iban").info(country)[0][1].get("bban")
    runs = re.findall(r"(\d+)!([nac])", bban or "")
    return "aann" + "".join(kind * int(count) for count, kind in runs) if bban else ""


def ibans(text: str) -> Iterator[str]:
    """Everything in the text that has the shape of its country's IBAN, checksum right or not."""
    text = text.upper()
    for start in _IBAN_START.finditer(text):
        shape = _iban_shape(start[1].translate(_AS_LETTER))
        run = _IBAN_RUN.match(text, start.start()) if shape else None
        seen = _NOT_ALNUM.sub("", run[0])[: len(shape)] if run else ""
        if not shape or len(seen) < len(shape):
            continue
        mended = "".join(
            character.translate({"n": _AS_DIGIT, "a": _AS_LETTER, "c": {}}[kind])
            for character, kind in zip(seen, shape, strict=True)
        )
        fits = all(
            kind == "c" or (kind == "n") == character.isdigit()
            for character, kind in zip(mended, shape, strict=True)
        )
        changes = sum(a != b for a, b in zip(seen, mended, strict=True))
        plausible = changes <= _MOST_MENDED and seen[:2].isalpha()
        if fits and (plausible or iban_is_valid(mended)):
            yield mended


@lru_cache(maxsize=4096)
def iban(text: str) -> str | None:
    """The IBAN in the text, compact. One that fails its checksum is given too, to be held."""
    found = list(ibans(text))
    if found:
        return next(filter(iban_is_valid, found), found[0])
    # Too short or garbled: still what the page gives as the account.
    broken = re.search(r"(?<![A-Z])([A-Z]{2}) ?\d\d(?:[ -]?[A-Z0-9]){8,30}(?<=\d)", text.upper())
    compact = _NOT_ALNUM.sub("", broken[0]) if broken and _iban_shape(broken[1]) else ""
    # "ZZZ" marks a SEPA creditor identifier, which is printed beside accounts.
    return compact if len(compact) >= 15 and compact[4:7] != "ZZZ" else None


def iban_is_valid(value: str) -> bool:
    return std_iban.is_valid(value, check_country=False)


@cache
def _pattern(name: str) -> re.Pattern[str]:
    return re.compile(locales.table("tax_ids")[name], re.IGNORECASE | re.VERBOSE)


@lru_cache(maxsize=4096)
def tax_id(text: str) -> str:
    """The tax number as printed, without its caption and without spaces."""
    text = text.strip()
    while (caption := _pattern("caption").match(text)) and any(map(str.isdigit, text)):
        text = text[caption.end() :]
    value = "".join(_pattern("trailer").sub("", text).split()).upper()
    # Only a checksum can show that OCR took a digit for a letter.
    if tax_id_is_valid(value) is not True and value[:2].isalpha():
        mended = value[:2] + value[2:].replace("O", "0").replace("I", "1")
        if mended != value and tax_id_is_valid(mended):
            return mended
    return value


@lru_cache(maxsize=4096)
def tax_id_is_valid(value: str) -> bool | None:
    """Whether the checksum holds; None where the form does not tell which checksum applies."""
    data = locales.table("tax_ids")
    value = "".join(value.upper().split())
    for name, form in data["national"].items():
        if re.fullmatch(form, value):
            module = get_cc_module(*name.split("."))
            return bool(module and module.is_valid(value))
    compact = _NOT_ALNUM.sub("", value)
    if compact[:2] in data["vat_prefixes"] and re.match(r"[A-Z]{2,3}\d{7}", compact):
        return _vat_is_valid(compact)
    return None


def vat_country(value: str) -> str:
    return {"EL": "GR", "XI": "GB"}.get(value[:2], value[:2])


def _vat_is_valid(compact: str) -> bool | None:
    """Sellers also put their country before other tax numbers, which have another length."""
    module = get_cc_module(vat_country(compact), "vat")
    # Switzerland and Norway have a suffix that bills often leave out.
    suffix = {"CH": "MWST", "NO": "MVA"}.get(compact[:2], "") * compact[-1].isdigit()
    try:
        return bool(module and module.validate(compact + suffix))
    except (InvalidLength, InvalidFormat):
        return None
    except ValidationError:
        return False
