import cv2
import numpy as np
import pytest
from PIL import Image

from tests.saved_forms import LINES, drawn, pdf, saved, write
from tiltgrid.reading.files import read

ROWS = [(f"Article number {n + 1}", f"{n * 7 + 3}.{n * 13 % 90 + 10}") for n in range(9)]


def lines_of(picture):
    (part,) = read(saved(picture))
    return part.pages[0].text.splitlines()


def receipt():
    def paint(canvas):
        write(canvas, [(20, 175, "Corner Shop, 12 Market Street, Springfield")], "Courier")
        for n, (name, amount) in enumerate(ROWS):
            write(canvas, [(20, 155 - 12 * n, name), (240, 155 - 12 * n, amount)], "Courier")
        write(canvas, [(20, 35, "Thank you for shopping with us, come again")], "Courier")

    return np.asarray(drawn(pdf(paint, size=(300, 200))))


@pytest.mark.parametrize(
    "sag",
    [lambda x, y: 70 * x**2, lambda x, y: 50 * (x - 0.5) * (2 * y - 1)],
    ids=["curled", "in perspective"],
)
def test_rows_of_a_bent_receipt_stay_whole(sag):
    flat = receipt()
    ys, xs = np.indices(flat.shape, np.float32)
    ys -= sag(xs / flat.shape[1], ys / flat.shape[0])
    bent = cv2.remap(flat, xs, ys, cv2.INTER_LINEAR, borderValue=255)
    assert lines_of(Image.fromarray(bent))[1:-1] == [" ".join(row) for row in ROWS]


@pytest.mark.parametrize("degrees", [0, 90, 180])
def test_lone_digits_are_read_the_way_up_that_the_page_is(degrees):
    quantities = "6911869"

    def paint(canvas):
        for n, quantity in enumerate(quantities):
            write(canvas, [(30, 250 - 12 * n, "Cable ties, black"), (200, 250 - 12 * n, quantity)])

    lines = lines_of(drawn(pdf(paint)).rotate(degrees, expand=True))
    assert lines == [f"Cable ties, black {quantity}" for quantity in quantities]


def test_a_table_rule_beside_an_amount_is_no_digit():
    def paint(canvas):
        write(canvas)
        canvas.grid([25, 333, 376], [73, 93, 109, 127, 145, 165, 185])

    assert lines_of(drawn(pdf(paint))) == LINES


def test_a_note_in_the_margin_is_read_too():
    def paint(canvas):
        write(canvas)
        canvas.rotate(90)
        write(canvas, [(100, -15, "Registered in Oslo")])

    assert lines_of(drawn(pdf(paint))) == [*LINES, "Registered in Oslo"]


def test_a_script_other_than_latin_is_not_forced_into_it():
    # Drawn stroke by stroke, as no Chinese font is at hand.
    strokes = {
        "山": [(5, 0, 5, 10), (1, 0, 1, 7), (9, 0, 9, 7), (1, 0, 9, 0)],
        "田": [*((x, 0, x, 9) for x in (1, 5, 9)), *((1, y, 9, y) for y in (0, 4.5, 9))],
        "工": [(1, 9, 9, 9), (5, 0, 5, 9), (0, 0, 10, 0)],
    }

    def paint(canvas):
        write(canvas, [(68, 40, "Trading 4471")])
        canvas.translate(30, 39)
        for lines in strokes.values():
            canvas.lines(lines)
            canvas.translate(11, 0)

    assert lines_of(drawn(pdf(paint)))[0].replace(" ", "") == "山田工Trading4471"


def test_a_speckled_blank_page_has_no_words():
    paper = np.random.default_rng(0).normal(235, 8, (900, 700)).clip(0, 255).astype(np.uint8)
    assert lines_of(Image.fromarray(paper)) == []


@pytest.mark.parametrize("size", [(1, 1), (3, 5000), (40_000, 2)])
def test_a_sliver_of_a_picture_is_a_blank_page(size):
    assert lines_of(Image.new("L", size, 255)) == []
