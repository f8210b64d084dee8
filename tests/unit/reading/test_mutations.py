"""Whatever is done to a file, reading gives sound pages or a named error."""

import os
import random
import re
import zipfile

import pytest

from tests.saved_forms import FORMS, drawn, edited, mail, pdf, saved, write, zipped
from tiltgrid.document.errors import InputError
from tiltgrid.document.limits import Limits
from tiltgrid.reading.files import read

ROUNDS = int(os.environ.get("MUTATION_ROUNDS", "12"))
NUMBERS = (b"0", b"-1", b"0.00001", b"65536", b"99999999999", b"null")


def slip(**options):
    return pdf(lambda c: write(c, [(9, 15, "Total 12.50")]), size=(90, 40), **options)


def picture(kind, **options):
    return saved(drawn(slip()), kind, **options)


SAMPLES = {
    "pdf": lambda: slip(pageCompression=0),
    "pdf with a font": lambda: pdf(lambda c: write(c, [(9, 15, "Total 12.50")], "Vera")),
    "pdf with an attachment": lambda: edited(slip(), lambda w: w.add_attachment("a", b"<a/>")),
    "encrypted pdf": lambda: edited(slip(), lambda w: w.encrypt("", "a", algorithm="AES-128")),
    "png": lambda: picture("PNG"),
    "jpeg": lambda: picture("JPEG", dpi=(200, 200)),
    "webp": lambda: picture("WEBP"),
    "tiff": lambda: picture("TIFF", compression="tiff_lzw", dpi=(200, 200)),
    "heic": FORMS["photo.heic"],
    "zip": lambda: zipped({"a.pdf": slip()}, zipfile.ZIP_DEFLATED),
    "mail": lambda: mail({"a.zip": zipped({"a.pdf": slip()})}).as_bytes(),
}


def mutated(data: bytes, chance: random.Random) -> bytes:
    for _ in range(chance.randint(1, 3)):
        # Headers lie at the ends.
        at = int(chance.betavariate(0.4, 0.4) * len(data))
        start, end = chance.choice([m.span() for m in re.finditer(rb"\d+", data)] or [(0, 0)])
        data = chance.choice(
            [
                data[:at],
                data[:at] + data[at + chance.randint(1, 40) :],
                data[:at] + chance.randbytes(1) + data[at + 1 :],
                data[:at] + chance.randbytes(4) + data[at + 4 :],
                data[:start] + chance.choice(NUMBERS) + data[end:],
                data[:start]
                + chance.choice(NUMBERS)[: end - start].ljust(end - start)
                + data[end:],
            ]
        )
    return data


@pytest.mark.parametrize("name", SAMPLES)
def test_a_mutated_file_gives_pages_or_a_named_error(name):
    sample = SAMPLES[name]()
    for seed in range(ROUNDS):
        try:
            parts = list(read(mutated(sample, random.Random(seed)), Limits(seconds=120)))
        except InputError as error:
            code = error.code
        else:
            code = None
            assert parts, seed
            for word in (word for part in parts for page in part.pages for word in page.words):
                assert word.text.split() == [word.text], seed
                assert word.text.isprintable(), seed
                assert 0 <= word.box.x0 <= word.box.x1 <= 1, seed
                assert 0 <= word.box.y0 <= word.box.y1 <= 1, seed
        assert code not in ("time_limit", InputError.code), seed
