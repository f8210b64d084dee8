"""The legal forms that end companies' names."""

import re

from tiltgrid.extraction.values import locales

FORM_OF = {
    spelling: form
    for form, others in locales.table("companies")["legal_forms"].items()
    for spelling in (form, *others)
}
# For plain lower-case words with a space between them.
LAST_FORM = re.compile(f" ({'|'.join(FORM_OF)})$")
