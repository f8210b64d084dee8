import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from pypdf.generic import DecodedStreamObject, NameObject, RectangleObject
from reportlab.lib.utils import ImageReader

from tests.saved_forms import FORMS, LINES, TEXTS, TOTAL, digital, drawn, edited, pdf, write
from tiltgrid.reading.files import read


def page_of(data):
    (part,) = read(data)
    return part.pages[0]


def mapped(text, characters):
    """`text` in a font whose table gives `characters` for some of its glyphs."""

    def remap(writer):
        pairs = "".join(
            f"<{ord(glyph):02x}><{characters.get(glyph, glyph).encode('utf-16-be').hex()}>"
            for glyph in text
        )
        table = DecodedStreamObject()
        table.set_data(f"begincmap 1 beginbfchar {pairs} endbfchar endcmap".encode())
        font = writer.pages[0]["/Resources"]["/Font"]["/F2+0"]
        font[NameObject("/ToUnicode")] = writer._add_object(table)

    return edited(pdf(lambda canvas: write(canvas, [(30, 200, text)], "Vera")), remap)


def test_a_digital_pdf_loads_no_network():
    script = (
        "import sys; from tiltgrid.reading.files import read; "
        "from tiltgrid.reading.ocr import networks as n; "
        "list(read(sys.stdin.buffer.read())); "
        "print(sum(f.cache_info().currsize for f in (n.detector, n.quick_recogniser)))"
    )

    def table(canvas):
        write(canvas)
        canvas.grid([25, 200, 250, 320, 395], [145, 165, 185])

    done = subprocess.run([sys.executable, "-c", script], input=pdf(table), capture_output=True)
    assert done.stdout.strip() == b"0"


@pytest.mark.parametrize("font", ["Courier", "Times-Italic", "Helvetica-Bold", "Vera"])
def test_sound_fonts_are_taken_at_their_word(font):
    page = page_of(pdf(lambda canvas: write(canvas, font=font)))
    assert page.text.splitlines() == LINES
    assert {word.confidence for word in page.words} == {1}


def test_ligatures_and_odd_spaces_are_cleaned():
    data = mapped("Xnal_ofYce", {"X": "\ufb01", "Y": "\ufb01\u200b", "_": "\xa0"})
    assert page_of(data).text == "final office"


def test_a_glyph_mapped_to_nul_is_read_from_the_page():
    assert (
        page_of(mapped("Invoice number 0O1l-0071", {"-": "\0"})).text == "Invoice number 0O1l-0071"
    )


def test_a_word_painted_in_pieces_is_one_word():
    def paint(canvas):
        write(canvas, [(30 + canvas.stringWidth("1,19", "Helvetica", 10), 200, "0.00")])
        write(canvas, [(30, 100, "Below"), (30, 200, "1,19")])

    assert page_of(pdf(paint)).text == "1,190.00\nBelow"


def test_white_text_on_a_dark_ground_is_seen():
    def paint(canvas):
        canvas.rect(20, 190, 200, 30, fill=1)
        canvas.setFillGray(1)
        write(canvas, [(30, 200, "Total 5.00")])

    assert page_of(pdf(paint)).text == "Total 5.00"


def test_text_outside_the_crop_box_is_not_seen():
    def crop(writer):
        writer.pages[0].cropbox = RectangleObject([200, 70, 420, 92])

    page = page_of(edited(digital(), crop))
    assert page.text == f"Total EUR {TOTAL}"
    assert page.lines[0][0].box.x0 == pytest.approx(40 / 220, abs=0.005)


def test_a_watermark_and_a_margin_note_stay_out_of_the_lines():
    def paint(canvas):
        write(canvas)
        canvas.rotate(90)
        write(canvas, [(100, -15, "Registered in Oslo")])
        canvas.rotate(-50)
        canvas.setFont("Helvetica", 60)
        canvas.setFillGray(0, alpha=0.2)
        canvas.drawString(180, -50, "COPY")

    lines = page_of(pdf(paint)).text.splitlines()
    assert lines[: len(LINES)] == LINES
    assert sorted(lines[len(LINES) :]) == ["COPY", "Registered in Oslo"]


def test_text_after_a_moved_form_keeps_its_place():
    def paint(canvas):
        canvas.beginForm("head")
        canvas.translate(0, 100)
        write(canvas, [(x, y - 100, text) for x, y, text in TEXTS[:2]])
        canvas.endForm()
        canvas.doForm("head")
        write(canvas, TEXTS[2:])

    page = page_of(pdf(paint))
    assert page.text.splitlines() == LINES
    assert {word.confidence for word in page.words} == {1}


def test_form_fields_are_read_exactly():
    assert {word.confidence for word in page_of(FORMS["form.pdf"]()).words} == {1}


def test_threads_can_read_at_once():
    with ThreadPoolExecutor(4) as pool:
        pages = list(pool.map(page_of, [digital()] * 8))
    assert [page.text.splitlines() for page in pages] == [LINES] * 8


def test_an_accent_painted_apart_joins_its_letter():
    pieces = [(30, 200, "M"), (39.4, 200, "¨"), (38.3, 200, "uller")]
    assert page_of(pdf(lambda canvas: write(canvas, pieces))).text == "Müller"


@pytest.mark.parametrize("font", ["Helvetica", "Times-Bold", "Courier"])
def test_euro_signs_in_a_standard_font_do_not_shift_the_rest_of_the_line(font):
    text = "Desk €1.00 €2.00 €3.00 €4.00 Total €1,190.00 €"
    assert page_of(pdf(lambda canvas: write(canvas, [(30, 200, text)], font))).text == text


def test_underlines_below_a_logo_are_no_words():
    def letterhead(canvas):
        canvas.setFont("Helvetica-Bold", 24)
        canvas.drawString(30, 260, "HALDEN 24")

    def paint(canvas):
        canvas.drawImage(ImageReader(drawn(pdf(letterhead))), 0, 490, 420, 300)
        for y in range(700, 100, -40):
            for x in (40, 70, 100, 130):
                write(canvas, [(x, y, "Rate")])
                canvas.line(x, y - 2, x + 20, y - 2)

    words = [word.text for word in page_of(pdf(paint, size=(612, 792))).words]
    assert words == ["HALDEN", "24", *["Rate"] * 60]
