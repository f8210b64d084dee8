"""Laid-out pages as a PDF, or as a scan of it."""

from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from io import BytesIO

import numpy as np
import pypdfium2
from PIL import Image, ImageFilter
from reportlab.lib.colors import Color, HexColor, black
from reportlab.pdfbase.pdfmetrics import registerFont, stringWidth
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

from tiltgrid.document.page import PICTURE_SHAPE
from tiltgrid.reading import miniature
from tiltgrid.training.synth.blocks import Block, Shape
from tiltgrid.training.synth.dice import Dice
from tiltgrid.training.synth.sheet import SetWord, Sheets, phrases

_ACCENTS = ("#1f3a5f", "#0f5c4d", "#7a2430", "#333333", "#000000", "#2b4c9b")
_BASELINE = 0.79
_SCAN_DPI = 200


def to_pdf(sheets: Sheets) -> bytes:
    return _pdf(sheets.pages, Dice(sheets.bill.seller.name).choice(_ACCENTS))


def small_pictures(pages: Sequence[Block]) -> list[bytes]:
    """As the reader keeps them."""
    with pypdfium2.PdfDocument(_pdf(pages, _ACCENTS[0])) as document:
        drawn = (
            page.render(PICTURE_SHAPE[0] / page.get_height(), grayscale=True) for page in document
        )
        return [miniature.made(bitmap.to_numpy()) for bitmap in drawn]


def _pdf(pages: Sequence[Block], colour: str) -> bytes:
    """Each word is drawn to fill its box, so the PDF agrees with `generate` in any font."""
    output = BytesIO()
    canvas = Canvas(output, invariant=True, pageCompression=True)
    accent = HexColor(colour)
    chars = "".join(run.text.chars for page in pages for run in page.runs)
    # ReportLab gives the bullet a code in the standard fonts that readers cannot map back.
    western = len(chars.encode("cp1252", "ignore")) == len(chars) and "•" not in chars
    for page in pages:
        canvas.setPageSize((page.width, page.height))
        for shape in page.shapes:
            _draw(canvas, page, shape, accent)
        for phrase in phrases(page):
            font = phrase[0].font
            canvas.setFillColor(accent if font.heavy and font.size > 13 else black)
            for word in phrase:
                # PDFium measures the standard fonts' euro sign as a sliver.
                standard = western and "€" not in word.text.chars
                _write(canvas, page, word, font.face if standard else _roboto(font.heavy))
        canvas.showPage()
    canvas.save()
    return output.getvalue()


def to_scan(sheets: Sheets, seed: int) -> bytes:
    """A PDF of grey pictures with no text layer: askew, blurred and speckled."""
    dice, speckle = Dice(seed), np.random.default_rng(abs(seed))
    document, pictures = pypdfium2.PdfDocument(to_pdf(sheets)), []
    for page in document:
        picture = page.render(scale=_SCAN_DPI / 72, grayscale=True).to_pil().convert("L")
        picture = picture.rotate(dice.gauss(0, 0.6), Image.Resampling.BICUBIC, fillcolor=255)
        levels = np.asarray(picture.filter(ImageFilter.GaussianBlur(dice.uniform(0.3, 0.8))))
        ink, paper = dice.uniform(10, 60), dice.uniform(232, 252)
        levels = ink + levels * ((paper - ink) / 255) + speckle.normal(0, 3, levels.shape)
        pictures.append(Image.fromarray(levels.clip(0, 255).astype(np.uint8)))
    document.close()
    output = BytesIO()
    pictures[0].save(
        output,
        "PDF",
        append_images=pictures[1:],
        save_all=True,
        resolution=_SCAN_DPI,
        quality=60,
        creationDate=None,
        modDate=None,
    )
    return output.getvalue()


@cache
def _roboto(heavy: bool) -> str:
    """The standard PDF fonts lack Polish letters and the rupee sign."""
    name = "Roboto-Bold" if heavy else "Roboto-Regular"
    registerFont(TTFont(name, str(files("font_roboto") / "files" / f"{name}.ttf")))
    return name


def _write(canvas: Canvas, page: Block, word: SetWord, face: str) -> None:
    size = word.font.size
    text = canvas.beginText(word.x0, page.height - word.y0 - _BASELINE * size)
    text.setFont(face, size)
    text.setHorizScale(100 * (word.x1 - word.x0) / stringWidth(word.text.chars, face, size))
    text.textOut(word.text.chars + " ")
    canvas.drawText(text)


def _draw(canvas: Canvas, page: Block, shape: Shape, accent: Color) -> None:
    bottom = page.height - shape.y - shape.height
    canvas.setLineWidth(0.4)
    canvas.setStrokeColor(_tint(accent, 0.6))
    canvas.setFillColor(_tint(accent, 0.12))
    if shape.ink == "rule":
        canvas.line(shape.x, bottom, shape.x + shape.width, bottom)
    else:
        shaded = shape.ink == "shade"
        canvas.rect(shape.x, bottom, shape.width, shape.height, int(not shaded), int(shaded))


def _tint(colour: Color, strength: float) -> Color:
    red, green, blue = (1 - (1 - part) * strength for part in colour.rgb())
    return Color(red, green, blue)
