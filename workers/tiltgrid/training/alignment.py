"""From labels that are only values to targets on the page's tokens.

What the labels leave out, or what cannot be found on the page, is UNKNOWN and teaches nothing.
"""

from collections.abc import Iterable, Iterator, Sequence

from tiltgrid.document.fields import HEADER_FIELDS, Kind
from tiltgrid.extraction.matching import Finder, Match, squeeze
from tiltgrid.models.bertgrid.tensors import HEADER_CLASSES
from tiltgrid.reading.tokens import Token
from tiltgrid.training.labels import Record, accepted
from tiltgrid.training.row_alignment import align_line_items, align_tax_lines
from tiltgrid.training.targets import ONE_OF, UNKNOWN, YES, Targets

_DISTINCTIVE = 5  # characters; a shorter number may stand on the page by chance


def align(record: Record, tokens: Sequence[Token]) -> Targets:
    finder = Finder(tokens)
    targets = Targets.background(len(tokens))
    in_rows = align_line_items(record, finder, targets)
    align_tax_lines(record, finder, targets, in_rows)
    for name in HEADER_CLASSES:
        values = accepted(record["fields"].get(name))
        if HEADER_FIELDS[name] in (Kind.AMOUNT, Kind.DATE):
            found = _align_figure(name, values, finder, targets, in_rows)
        else:
            found = _align_text(name, values, finder, targets, in_rows)
        if name not in record["fields"] or (values and not found):
            targets.set(name, range(len(tokens)), UNKNOWN)
    return targets


def _align_figure(
    name: str, values: list[str], finder: Finder, targets: Targets, in_rows: set[int]
) -> bool:
    find = finder.dates if HEADER_FIELDS[name] is Kind.DATE else finder.numbers
    places = [span for value in values for span in find(value)]
    places = [span for span in places if span.start not in in_rows] or places
    for span in places:
        targets.set(name, span, YES if len(places) == 1 else ONE_OF)
    return bool(places)


def _align_text(
    name: str, values: list[str], finder: Finder, targets: Targets, in_rows: set[int]
) -> bool:
    is_prose, found = HEADER_FIELDS[name] is Kind.TEXT, False
    free = (index for index in range(len(finder.tokens)) if index not in in_rows)
    for match, label in text_matches(values, finder, free, is_prose=is_prose):
        if label != UNKNOWN:
            targets.set(name, match.tokens, label)
            if is_prose:
                targets.set_start(match.tokens)
            found = True
        elif is_prose or not found:
            targets.doubt(name, match.tokens)
    return found


def text_matches(
    values: list[str], finder: Finder, among: Iterable[int], *, is_prose: bool
) -> Iterator[tuple[Match, int]]:
    """The places that spell one of the values, each as YES, ONE_OF or, if it is poor, UNKNOWN."""
    tokens = finder.tokens
    web_words = {token.word for token in tokens if token.text.lower() in ("@", "www.", "://")}
    free = [index for index in among if tokens[index].word not in web_words]
    for value in values:
        short = len(squeeze(value)) < _DISTINCTIVE
        matches = list(finder.texts(value, free, least=0.8 if short else 0.55))
        for match in matches:
            # Beside a clean printing, a near one is another value, such as the order's number.
            if match.share >= max(matches[0].share - (0.15 if is_prose else 0.02), 0.7):
                yield match, ONE_OF if short and len(matches) > 1 else YES
                free = [index for index in free if index not in match.tokens]
            else:
                yield match, UNKNOWN
