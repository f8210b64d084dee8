"""Names and numbers reduced to what stays the same, however a bill or an ERP writes them."""

import re
import unicodedata
from collections.abc import Iterable

from tiltgrid.extraction.values import locales
from tiltgrid.extraction.values.legal_forms import FORM_OF, LAST_FORM

_FILLERS = frozenset(locales.table("companies")["fillers"])
_WORD = re.compile(r"[^\W_]+")
_ACCENTS = re.compile("[\u0300-\u036f]")
_STROKED = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "æ": "a", "œ": "o", "ı": "i"})
_SPELT_UMLAUT = re.compile(r"(?<=[aou])e")
_LOOKALIKES = str.maketrans("oil", "011")
_TAX_WORD = re.compile(r"(?<=\d)(?:mwst|tva|iva|mva)$")
_TAX_PREFIX = re.compile(r"^[a-z]+(?=.{7})")
_LONGEST = 200


def squeezed(text: str) -> str:
    """Plain letters and digits, for keys that are stored: a change here needs a migration."""
    return "".join(_words(text))


def number_key(number: str) -> str:
    """A bill's number, also as OCR may misread it."""
    key = squeezed(number).translate(_LOOKALIKES)
    return key.lstrip("0") or key


def name_key(name: str) -> str:
    """`Müller & Söhne GmbH` and `MUELLER UND SOEHNE` have the same key."""
    return _parted(name)[0]


def has_name(names: Iterable[str], name: str) -> bool:
    """A legal form may be left out, but another form is another company."""
    key, forms = _parted(name)
    return any(
        key == other and (forms == others or not (forms and others))
        for other, others in map(_parted, names)
    )


def tax_key(tax_id: str) -> str:
    """Without the country, which ERPs often leave out."""
    return _TAX_PREFIX.sub("", _bare(tax_id))


def has_tax_id(tax_ids: Iterable[str], tax_id: str) -> bool:
    key, bare = tax_key(tax_id), _bare(tax_id)
    return any(
        tax_key(other) == key and (bare.endswith(other) or other.endswith(bare))
        for other in map(_bare, tax_ids)
    )


def _bare(tax_id: str) -> str:
    return _TAX_WORD.sub("", squeezed(tax_id))


def _words(text: str) -> list[str]:
    text = text[:_LONGEST].casefold().replace(".", "")
    if not text.isascii():
        text = _ACCENTS.sub("", unicodedata.normalize("NFKD", text)).casefold().translate(_STROKED)
    return _WORD.findall(text[:_LONGEST])


def _parted(name: str) -> tuple[str, set[str]]:
    """The name's key, and the legal forms at its end."""
    words = _words(name)
    rest, forms = " ".join([word for word in words if word not in _FILLERS] or words), set()
    while form := LAST_FORM.search(rest):
        forms.add(FORM_OF[form[1]])
        rest = rest[: form.start()]
    return _SPELT_UMLAUT.sub("", rest.replace(" ", "")), forms
