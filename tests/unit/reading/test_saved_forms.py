import pytest

from tests.saved_forms import FORMS, HEIGHT, LINES, TOTAL, WIDTH
from tiltgrid.reading.files import read

# The ink of the total on the clean page, and where a viewer shows it once the page is turned.
X0, Y0, X1, Y1 = 335.5 / WIDTH, 1 - 87.5 / HEIGHT, 374 / WIDTH, 1 - 78.5 / HEIGHT
TURNED_LEFT = (Y0, 1 - X1, Y1, 1 - X0)
SHOWN = {
    "digital.pdf": (X0, Y0, X1, Y1),
    "scan.pdf": (X0, Y0, X1, Y1),
    "exif-turned.jpg": (X0, Y0, X1, Y1),
    "exif-turned.tiff": (X0, Y0, X1, Y1),
    "photo.heic": (X0, Y0, X1, Y1),
    "fax.tiff": (X0, Y0, X1, Y1),
    "rotated-page.pdf": TURNED_LEFT,
    "sideways-text.pdf": TURNED_LEFT,
    "turned-90.png": TURNED_LEFT,
    "turned-180.png": (1 - X1, 1 - Y1, 1 - X0, 1 - Y0),
    "turned-270.png": (1 - Y1, X0, 1 - Y0, X1),
}


@pytest.mark.parametrize("name", FORMS)
def test_every_form_gives_the_same_lines(name):
    (part,) = read(FORMS[name]())
    assert part.pages[0].text.splitlines() == LINES


@pytest.mark.parametrize("name", SHOWN)
def test_boxes_are_tight_upright_and_map_to_the_page_as_shown(name):
    (part,) = read(FORMS[name]())
    (page,) = part.pages
    (total,) = (word for word in page.words if word.text == TOTAL)
    assert page.aspect == pytest.approx(WIDTH / HEIGHT, abs=0.02)
    assert total.box == pytest.approx((X0, Y0, X1, Y1), abs=0.01)
    assert page.shown(total.box) == pytest.approx(SHOWN[name], abs=0.01)


@pytest.mark.parametrize("name", ["blank-back.pdf", "blank-back.tiff"])
def test_a_blank_page_is_kept_without_lines(name):
    (part,) = read(FORMS[name]())
    assert [(page.number, len(page.lines)) for page in part.pages] == [(1, len(LINES)), (2, 0)]
