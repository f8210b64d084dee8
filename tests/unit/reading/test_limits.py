import pytest
from PIL import Image, ImageFile
from reportlab.lib.utils import ImageReader

from tests.saved_forms import FORMS, digital, edited, mail, pdf, saved, write, zipped
from tiltgrid.document.errors import InputError
from tiltgrid.document.limits import Limits
from tiltgrid.reading.files import read
from tiltgrid.reading.pdf import reader

LIMITS = Limits(file_mb=1, pages=3, page_megapixels=1, unpacked_mb=2, nesting=2)
SMALL, LARGE = Image.new("L", (50, 50), 255), Image.new("L", (1001, 1000), 255)


def tiff(*pages):
    first, *rest = (page.copy() for page in pages)
    return saved(first, "TIFF", compression="tiff_lzw", save_all=True, append_images=rest)


def large_picture(canvas):
    canvas.drawImage(ImageReader(LARGE), 0, 0, 100, 100)


def long_instructions(writer):
    contents = writer.pages[0].get_contents()
    contents.set_data(b" " * 2_100_000)
    writer.pages[0].replace_contents(contents.flate_encode())


def nested(depth):
    return zipped({"inner": nested(depth - 1)}) if depth else digital()


OVER = {
    "file": (lambda: digital() + bytes(1_000_000), "file_too_large"),
    "pdf pages": (lambda: pdf(*[write] * 4), "too_many_pages"),
    "tiff pages": (lambda: tiff(*[SMALL] * 4), "too_many_pages"),
    "all pages": (lambda: zipped({"a": digital(), "b": tiff(*[SMALL] * 3)}), "too_many_pages"),
    "entries": (lambda: zipped({f"{n}/": b"" for n in range(200)}), "too_many_pages"),
    "picture": (lambda: saved(LARGE), "page_too_large"),
    "later frame": (lambda: tiff(SMALL, LARGE), "page_too_large"),
    "picture in a pdf": (lambda: pdf(write, large_picture), "page_too_large"),
    "archive": (lambda: zipped({"a": digital(), "b": bytes(2_100_000)}), "unpacked_too_large"),
    "pdf stream": (lambda: edited(digital(), long_instructions), "unpacked_too_large"),
    "nesting": (lambda: mail({"a": digital(), "b": nested(2)}).as_bytes(), "nested_too_deep"),
}


@pytest.mark.parametrize("case", OVER)
def test_a_file_over_a_limit_is_refused_before_any_page_is_decoded(case, monkeypatch):
    make, code = OVER[case]
    data = make()
    monkeypatch.setattr(reader, "view", lambda *_: pytest.fail("A page was drawn."))
    monkeypatch.setattr(ImageFile.ImageFile, "load", lambda _: pytest.fail("It was decoded."))
    with pytest.raises(InputError) as refusal:
        next(read(data, LIMITS))
    assert refusal.value.code == code


def test_a_file_at_the_limits_is_read():
    data = zipped({"a": nested(1), "b": tiff(SMALL, Image.new("L", (1000, 1000), 255))})
    assert [len(part.pages) for part in read(data, LIMITS)] == [1, 2]


def test_one_huge_picture_does_not_stop_its_neighbours():
    parts = read(zipped({"a": saved(LARGE), "b": digital()}), LIMITS)
    assert [part.error and part.error.code for part in parts] == ["page_too_large", None]


@pytest.mark.parametrize("name", ["digital.pdf", "scan.png", "archive.zip"])
def test_time_runs_out(name):
    with pytest.raises(InputError) as refusal:
        list(read(FORMS[name](), Limits(seconds=0)))
    assert refusal.value.code == "time_limit"
